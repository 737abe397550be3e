#include "app/gui/main_window.h"
#include "app/gui/settings.h"
#include "app/gui/workspace.h"
#include "app/gui/zoom_keys.h"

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
    for (const ZoomKey& key : zoomKeys())
        addTraceAction(menu, key.text, key.keys, key.run);
    addTool(menu->actions().back(), "Fit");
    addTraceAction(menu, "Zoom to &Selection", {Qt::Key_F}, &ViewState::zoomToSelection, hasSelection);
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
