// The window's menus and tool bar. Every action is in a menu, with its shortcut.
#include "app/gui/main_window.h"

#include "app/gui/exporter.h"
#include "app/gui/filter_controls.h"
#include "app/gui/pages.h"
#include "app/gui/settings.h"
#include "app/gui/workspace.h"
#include "app/options/options.h"
#include "views/core/text.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QToolBar>
#include <QToolButton>

namespace warpline {

namespace {

constexpr const char* inputHelp = R"(<table cellspacing=6>
<tr><th align=left>Drag<td>Zoom to that range
<tr><th align=left>Shift+drag<td>Measure, snapping to the edges of calls
<tr><th align=left>Ctrl+wheel, pinch, W / S<td>Zoom at the pointer
<tr><th align=left>Middle drag, Shift+wheel, A / D<td>Pan
<tr><th align=left>Wheel, arrows, Page Up / Down<td>Scroll the rows
<tr><th align=left>Click<td>Select a call or a message, or fold a row
<tr><th align=left>Double-click, F<td>Zoom to the selection
<tr><th align=left>Comma, full stop<td>Previous and next call in the row
<tr><th align=left>G<td>From a kernel or copy to its launch call, and back
<tr><th align=left>Ctrl+Z, Ctrl+Shift+Z, Home<td>Undo a zoom, redo it, whole trace
<tr><th align=left>Overview strip<td>Drag the box or its edges; double-click resets
<tr><th align=left>Table row<td>Click selects its longest instance; double-click zooms to it
<tr><th align=left>Right-click<td>A chart's options, copy and export
</table>)";

/// The launch call of the selected kernel or copy, or else the first thing that the selected call launched.
std::optional<CallId> launchPartner(const ViewState& state)
{
    const std::optional<CallDetails>& details = state.selection().details;
    if (details && details->launch)
        return details->launch->id;
    return details && !details->launched.empty() ? details->launched.front().call : std::nullopt;
}

bool hasSelection(const ViewState& state)
{
    return state.selection().range().has_value();
}

bool hasSelectedCall(const ViewState& state)
{
    return state.selection().call.has_value();
}

/// QMenu::clear() would leave the submenus behind.
void emptyMenu(QMenu* menu)
{
    qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    menu->clear();
}

} // namespace

QAction* MainWindow::addTraceAction(QMenu* menu, const QString& text, const QList<QKeySequence>& keys,
                                    const std::function<void(ViewState&)>& run,
                                    const std::function<bool(const ViewState&)>& applies)
{
    QAction* action = menu->addAction(text, this, [this, run] { run(m_workspace->state()); });
    action->setShortcuts(keys);
    m_conditions.emplace_back(action, [this, applies] { return !applies || applies(m_workspace->state()); });
    return action;
}

void MainWindow::addTool(QAction* action, const QString& text)
{
    const QString keys = action->shortcut().toString(QKeySequence::NativeText);
    action->setToolTip(action->iconText() + (keys.isEmpty() ? "" : " (" + keys + ")"));
    action->setIconText(text);
    m_toolBar->addAction(action);
    static_cast<QToolButton*>(m_toolBar->widgetForAction(action))->setPopupMode(QToolButton::InstantPopup);
}

void MainWindow::enableActions()
{
    const bool shown = m_workspace && !isLoading();
    for (const auto& condition : m_conditions)
        condition.first->setEnabled(shown && condition.second());
    m_exportMenu->menuAction()->setEnabled(shown);
    m_chartMenu->menuAction()->setEnabled(shown);
    m_toolBar->setVisible(shown);
    m_problems->setVisible(shown);
}

void MainWindow::addFileMenu()
{
    QMenu* menu = menuBar()->addMenu("&File");
    addTool(menu->addAction("&Open…", QKeySequence::Open, this, [this] { chooseTrace(false); }), "Open");
    menu->addAction("Open &Folder…", Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [this] { chooseTrace(true); });
    QMenu* recent = menu->addMenu("Open &Recent");
    connect(menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : Settings().recentTraces())
            recent->addAction(withoutMnemonics(recentTraceLabel(path)), this, [this, path] { open(path); });
        recent->setEnabled(!recent->isEmpty());
        recent->addSeparator();
        recent->addAction("Clear the List", this, [this] {
            Settings().clearRecentTraces();
            m_startPage->listRecentTraces();
        });
    });
    if (const QString example = QString::fromStdString(exampleTrace().string()); QFileInfo::exists(example))
        menu->addAction("Open the E&xample", this, [this, example] { open(example); });
    addTool(menu->addAction("Record a &Program…", Qt::CTRL | Qt::Key_R, this, &MainWindow::showLauncher), "Record");
    menu->addSeparator();
    m_exportMenu = menu->addMenu("&Export");
    addTool(m_exportMenu->menuAction(), "Export");
    menu->addSeparator();
    addTraceAction(menu, "&Close Trace", {Qt::CTRL | Qt::Key_W}, [this](ViewState&) {
        closeTrace();
        endLoading();
    });
    menu->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, [this] {
        // This window first, since it asks about a running program and then closes.
        if (close())
            QApplication::closeAllWindows();
    });
}

void MainWindow::addEditMenu()
{
    QMenu* menu = menuBar()->addMenu("&Edit");
    addTool(addTraceAction(menu, "&Undo Zoom", {Qt::CTRL | Qt::Key_Z}, &ViewState::undo, &ViewState::canUndo), "‹");
    addTool(addTraceAction(menu, "&Redo Zoom", {Qt::CTRL | Qt::SHIFT | Qt::Key_Z}, &ViewState::redo,
                           &ViewState::canRedo),
            "›");
    menu->addSeparator();
    const auto previous = [](ViewState& state) { state.selectNeighbour(false); };
    const auto next = [](ViewState& state) { state.selectNeighbour(true); };
    const auto follow = [](ViewState& state) {
        state.select(*launchPartner(state));
        state.revealSelection();
    };
    const auto copyName = [](ViewState& state) {
        const Function& function = state.definitions()[state.selection().call->function];
        QApplication::clipboard()->setText(QString::fromStdString(function.name));
    };
    addTraceAction(menu, "&Previous Call", {Qt::Key_Comma}, previous, hasSelectedCall);
    addTraceAction(menu, "&Next Call", {Qt::Key_Period}, next, hasSelectedCall);
    addTraceAction(menu, "Follow &Launch Link", {Qt::Key_G}, follow,
                   [](const ViewState& state) { return launchPartner(state).has_value(); });
    addTraceAction(menu, "&Copy Full Name", {QKeySequence::Copy}, copyName, hasSelectedCall);
    addTraceAction(menu, "Clear &Selection", {Qt::Key_Escape}, &ViewState::clearSelection);
}

void MainWindow::addViewMenu()
{
    QMenu* menu = menuBar()->addMenu("&View");
    addTraceAction(menu, "Zoom &In", {Qt::Key_W, Qt::Key_Plus}, [](ViewState& state) { state.zoomBy(0.7); });
    addTraceAction(menu, "Zoom &Out", {Qt::Key_S, Qt::Key_Minus}, [](ViewState& state) { state.zoomBy(1 / 0.7); });
    addTraceAction(menu, "Pan &Left", {Qt::Key_A}, [](ViewState& state) { state.panBy(-0.15); });
    addTraceAction(menu, "Pan &Right", {Qt::Key_D}, [](ViewState& state) { state.panBy(0.15); });
    addTraceAction(menu, "Zoom to &Selection", {Qt::Key_F}, &ViewState::zoomToSelection, hasSelection);
    const auto fit = [](ViewState& state) { state.zoomTo(state.definitions().wholeRange()); };
    addTool(addTraceAction(menu, "&Whole Trace", {Qt::Key_Home}, fit), "Fit");
    menu->addSeparator();
    addThemeMenu(menu);
    addTraceAction(menu, "Reset &Panels", {}, [this](ViewState&) { m_workspace->arrange({}); });
}

void MainWindow::addThemeMenu(QMenu* view)
{
    QMenu* menu = view->addMenu("&Theme");
    auto* choices = new QActionGroup(menu);
    for (const char* name : {"Follow the Desktop", "Light", "Dark"}) {
        const auto choice = static_cast<ThemeChoice>(choices->actions().size());
        choices
            ->addAction(menu->addAction(name, this,
                                        [this, choice] {
                                            Settings().setTheme(choice);
                                            applyTheme();
                                        }))
            ->setCheckable(true);
    }
    menu->addSeparator();
    QAction* safe = menu->addAction("Colour-Blind-Safe Colours", this, [this] {
        Settings().setColorBlind(!m_theme.colorBlind);
        applyTheme();
    });
    safe->setCheckable(true);
    // Another window may have changed them.
    connect(menu, &QMenu::aboutToShow, this, [this, choices, safe] {
        choices->actions().at(static_cast<int>(Settings().theme()))->setChecked(true);
        safe->setChecked(m_theme.colorBlind);
    });
}

void MainWindow::addFilterMenu()
{
    QMenu* menu = menuBar()->addMenu("Fi&lter");
    const auto edit = [this](ViewState& state) { showFilterDialog(state, m_workspace); };
    const auto remove = [](ViewState& state) { state.setFilter({}); };
    addTool(addTraceAction(menu, "&Ranks and Functions…", {Qt::CTRL | Qt::Key_L}, edit), "Filter");
    addTraceAction(menu, "Remove &All Filters", {Qt::CTRL | Qt::SHIFT | Qt::Key_L}, remove,
                   [](const ViewState& state) { return state.filter() != Filter{}; });
}

void MainWindow::addHelpMenu()
{
    QMenu* menu = menuBar()->addMenu("&Help");
    menu->addAction("&Mouse and Keys", Qt::Key_F1, this,
                    [this] { QMessageBox::about(this, "Mouse and Keys", inputHelp); });
    menu->addAction("&About Warpline", this, [this] {
        QMessageBox::about(this, "About Warpline",
                           "<b>Warpline " WARPLINE_GUI_VERSION "</b><p>A trace viewer for MPI and GPU programs."
                           "<p>Apache License 2.0. Built with Qt " QT_VERSION_STR ".");
    });
}

void MainWindow::fillWorkspaceMenus()
{
    emptyMenu(m_exportMenu);
    emptyMenu(m_chartMenu);
    if (!m_workspace)
        return;
    for (const Workspace::Entry& entry : m_workspace->entries()) {
        if (entry.toggle)
            m_chartMenu->addAction(entry.toggle);
        if (!entry.exports.isEmpty())
            m_exportMenu->addMenu(entry.title)->addActions(entry.exports);
    }
    m_chartMenu->addSeparator();
    for (const Workspace::Entry& entry : m_workspace->entries()) {
        if (!entry.options.isEmpty())
            m_chartMenu->addMenu(entry.title)->addActions(entry.options);
    }
    m_exportMenu->addSeparator();
    QMenu* reports = m_exportMenu->addMenu("Report as CSV");
    for (const Report& entry : allReports()) {
        reports->addAction(displayText(entry.title) + "…", this,
                           [this, &entry] { m_exporter->saveReport(m_workspace->state(), entry); });
    }
}

} // namespace warpline
