#include "app/gui/main_window.h"
#include "app/gui/settings.h"
#include "app/gui/workspace.h"

#include <QActionGroup>
#include <QMenuBar>

namespace warpline {

namespace {

bool hasSelection(const ViewState& state)
{
    return state.selection().range().has_value();
}

} // namespace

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
    addAlignAction(menu);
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

} // namespace warpline
