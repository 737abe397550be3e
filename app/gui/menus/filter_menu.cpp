#include "app/gui/filters/filter_dialog.h"
#include "app/gui/groups/group_editor.h"
#include "app/gui/main_window.h"
#include "app/gui/workspace.h"

#include <QMenuBar>

#include <algorithm>

namespace warpline {

namespace {

void hideSelectedFunction(ViewState& state)
{
    Filter filter = state.filter();
    const std::string& name = state.definitions()[state.selection().call->function].rawName;
    if (!std::ranges::binary_search(filter.hiddenFunctions, name))
        filter.hiddenFunctions.insert(std::ranges::lower_bound(filter.hiddenFunctions, name), name);
    state.setFilter(filter);
    state.clearSelection();
}

} // namespace

void MainWindow::addFilterMenu()
{
    QMenu* menu = menuBar()->addMenu("Fi&lter");
    const auto edit = [this](ViewState& state) { showFilterDialog(state, m_workspace); };
    const auto remove = [](ViewState& state) { state.setFilter({}); };
    addTool(addTraceAction(menu, "&Filter…", {Qt::CTRL | Qt::Key_L}, edit), "Filter");
    addTraceAction(menu, "&Hide the Selected Function", {}, hideSelectedFunction,
                   [](const ViewState& state) { return state.selection().call.has_value(); });
    addTraceAction(menu, "Remove &All Filters", {Qt::CTRL | Qt::SHIFT | Qt::Key_L}, remove,
                   [](const ViewState& state) { return state.filter() != Filter{}; });
    menu->addSeparator();
    addTraceAction(menu, "&Groups and Colours…", {Qt::CTRL | Qt::Key_K},
                   [this](ViewState& state) { showGroupEditor(state, m_workspace); });
}

} // namespace warpline
