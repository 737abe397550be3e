// The fields for the three tolerances.
#pragma once

#include "model/values/comparison.h"

#include <QTimer>
#include <QWidget>

class QLineEdit;

namespace warpline {

class ToleranceFields : public QWidget {
    Q_OBJECT

public:
    ToleranceFields();

    /// A sentence on the field that cannot be read. Empty if all can.
    QString problem() const;
    values::Tolerance tolerance() const;

signals:
    /// After a pause in the typing, or Return.
    void changed();

private:
    QLineEdit* addField(const QString& title, const QString& toolTip);

    QTimer m_pause;
    QLineEdit* m_absolute;
    QLineEdit* m_relative;
    QLineEdit* m_ulps;
};

} // namespace warpline
