// The choices that are off by default: sampling, counters, GPU power and values.
#pragma once

#include "app/gui/launcher/interface_offer.h"

#include <QWidget>

class QCheckBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace warpline {

class CounterCompleter;

class MeasurementList : public QWidget {
    Q_OBJECT

public:
    /// Edits `request` in place. A row shows once it has its offer.
    explicit MeasurementList(RunRequest& request);

    void setOffers(const QList<InterfaceOffer>& offers);
    void showRequest();

signals:
    void changed();

private:
    struct Row {
        InterfaceOffer offer;
        QCheckBox* box = nullptr;
        QWidget* editor = nullptr;
        QLabel* obstacle = nullptr; ///< Takes the editor's place.
        QString RunRequest::*counters = nullptr; ///< Set if the editor is a field of counters, like the next.
        CounterCompleter* completer = nullptr;
    };

    Row& addRow(const char* name, QWidget* editor);
    void addSwitch(const char* name, bool RunRequest::*field, QWidget* editor);
    void addCounters(const char* name, QString RunRequest::*field, const QString& usual, const QString& hint);
    void showRow(const Row& row);
    void finishEdit(const QString& name);
    void fetchCounters();

    RunRequest& m_request;
    QGridLayout* m_grid;
    QSpinBox* m_rate;
    QLabel* m_note;
    std::vector<Row> m_rows;
    bool m_countersFetched = false;
};

} // namespace warpline
