// The panels of one open trace: a docking area with every chart of the list, the selection and the problems.
#pragma once

#include "views/charts/chart.h"

#include <QMainWindow>

class QBoxLayout;

namespace warpline {

class Exporter;

class Workspace : public QMainWindow {
public:
    struct Entry {
        QString title;
        Placement placement = Placement::Right;
        Panel* panel = nullptr; ///< Its object name is the chart's name, "selection" or "problems".
        QDockWidget* dock = nullptr; ///< Null in the centre.
        QAction* toggle = nullptr; ///< Shows and hides it. Null if it is always there.
        QList<QAction*> options;
        QList<QAction*> exports;
        std::optional<bool> opens; ///< Set where the trace, not the saved layout, decides whether it starts shown.
    };

    Workspace(Scene scene, Exporter& exporter);
    ~Workspace() override;

    ViewState& state() { return m_state; }
    const std::vector<Entry>& entries() const { return m_entries; }

    /// Takes what saveState() gave. With nothing, or with what it cannot read, it lays the panels out afresh.
    void arrange(const QByteArray& saved);

    void showProblems();

private:
    void addChart(const Chart& chart, Exporter& exporter);
    void addPanel(const QString& name, Entry entry);

    ViewState m_state;
    std::vector<Entry> m_entries;
    QBoxLayout* m_centre;
};

} // namespace warpline
