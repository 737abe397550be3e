// The "what to record" choices: a box for each interface that is on by default, and why some cannot be ticked.
#pragma once

#include "app/gui/launcher/interface_offer.h"

#include <QWidget>

class QCheckBox;
class QGridLayout;
class QLabel;

namespace warpline {

class InterfaceList : public QWidget {
    Q_OBJECT

public:
    /// Edits `request` in place.
    explicit InterfaceList(RunRequest& request);

    /// Called once. `complaint` is shown if there are no offers.
    void setOffers(const QList<InterfaceOffer>& offers, const QString& complaint);

    void showRequest();

signals:
    void changed();

private:
    void addChoice(const InterfaceOffer& offer);

    RunRequest& m_request;
    QGridLayout* m_grid;
    QLabel* m_status;
    std::vector<std::pair<InterfaceOffer, QCheckBox*>> m_choices;
};

} // namespace warpline
