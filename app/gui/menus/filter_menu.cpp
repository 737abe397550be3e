#include "app/gui/filter_controls.h"
#include "app/gui/main_window.h"
#include "app/gui/workspace.h"

#include <QMenuBar>

namespace warpline {

void MainWindow::addFilterMenu()
{
    QMenu* menu = menuBar()->addMenu("Fi&lter");
    const auto edit = [this](ViewState& state) { showFilterDialog(state, m_workspace); };
    const auto remove = [](ViewState& state) { state.setFilter({}); };
    addTool(addTraceAction(menu, "&Ranks and Functions…", {Qt::CTRL | Qt::Key_L}, edit), "Filter");
    addTraceAction(menu, "Remove &All Filters", {Qt::CTRL | Qt::SHIFT | Qt::Key_L}, remove,
                   [](const ViewState& state) { return state.filter() != Filter{}; });
}

} // namespace warpline
