// The launcher dialog's fields, which edit a RunRequest.
#pragma once

#include "app/gui/launcher/interface_offer.h"

#include <QFileDialog>

class QLineEdit;

namespace warpline {

class InterfaceList;
class MeasurementList;

class RunForm : public QWidget {
    Q_OBJECT

public:
    RunForm();

    const RunRequest& request() const { return m_request; }
    void setRequest(const RunRequest& request);

    /// What this machine can record. Called once; `complaint` is shown if there are no offers.
    void setOffers(const QList<InterfaceOffer>& offers, const QString& complaint);

signals:
    void changed();

private:
    QLayout* programFields();
    QLayout* launcherFields();
    QLayout* limitFields();

    QLineEdit* textField(const char* name, QString RunRequest::*field, const QString& hint);
    QWidget* pathField(QLineEdit* edit, const QString& title, QFileDialog::FileMode mode);
    QWidget* secondsField(const char* name, double RunRequest::*field, const QString& zero);
    QWidget* switchField(const char* name, bool RunRequest::*field, const QString& text);

    /// Ties a widget to a field of the request, in both directions.
    template <class Widget, class Field, class Signal, class Setter>
    Widget* bind(Widget* widget, const char* name, Field RunRequest::*field, Signal edited, Setter set);

    RunRequest m_request;
    InterfaceList* m_interfaces;
    MeasurementList* m_measurements;
    std::vector<std::function<void(const RunRequest&)>> m_setters;
};

} // namespace warpline
