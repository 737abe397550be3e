// A row of `warpline record --list`: something that can be recorded, and whether it can be here.
#pragma once

#include "app/gui/launcher/run_request.h"

class QJsonArray;

namespace warpline {

struct InterfaceOffer {
    QString name;
    QString title;
    QString description;
    QString detail; ///< What was found, or why it is not available.
    QString option; ///< Empty if it is on by default.
    bool available = false;
    QString baseTitle; ///< Of the interface that it builds on.

    /// Why it cannot be chosen, for this machine or for this request. Empty if it can.
    QString obstacle(const RunRequest& request) const;

    QString toolTip() const;
};

QList<InterfaceOffer> readInterfaceOffers(const QJsonArray& rows);

} // namespace warpline
