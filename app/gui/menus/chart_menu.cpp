#include "app/gui/main_window.h"
#include "app/gui/workspace.h"

#include <QMenuBar>

namespace warpline {

void MainWindow::addChartMenu()
{
    m_chartMenu = menuBar()->addMenu("&Chart");
    fillOnShow(m_chartMenu, &MainWindow::fillChartMenu);
    addTool(m_chartMenu->menuAction(), "+ Chart");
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
