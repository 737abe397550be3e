#include "app/gui/main_window.h"
#include "app/gui/workspace.h"

#include <QMenuBar>

namespace warpline {

void MainWindow::addChartMenu()
{
    m_chartMenu = menuBar()->addMenu("&Chart");
    fillOnShow(m_chartMenu, &MainWindow::fillChartMenu);
    addTool(m_chartMenu->menuAction(), "+ Chart");

    QMenu* analyse = menuBar()->addMenu("&Analyse");
    const auto addPanel = [&](const QString& text, const QString& name, const QList<QKeySequence>& keys = {}) {
        return addTraceAction(analyse, text, keys, [this, name](ViewState&) { m_workspace->showPanel(name); });
    };
    addTool(addPanel("&Findings: Why Is It Slow?", "findings", {Qt::CTRL | Qt::Key_I}), "Findings");
    analyse->addSeparator();
    addPanel("&Efficiency", "efficiency");
    addPanel("&Waits", "waits");
    addPanel("&GPU Time", "gpu");
    addPanel("&Critical Path", "critical-path");
}

void MainWindow::fillChartMenu(QMenu* menu)
{
    for (const Chart& chart : allCharts()) {
        if (chart.placement != Placement::Strip)
            menu->addAction(chart.title, m_workspace, [this, &chart] { m_workspace->addChart(chart); });
    }
    menu->addSeparator();
    for (const Workspace::Entry& entry : m_workspace->entries()) {
        if (entry.toggle) {
            entry.toggle->setChecked(entry.isOpen());
            menu->addAction(entry.toggle);
        }
    }
    menu->addSeparator();
    QMenu* options = menu->addMenu("&Options");
    for (const Workspace::Entry& entry : m_workspace->entries()) {
        if (entry.isOpen())
            options->addMenu(entry.title)->addActions(entry.panel->actions());
    }
}

} // namespace warpline
