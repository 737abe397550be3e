// What the menus in menus/ are built with. Every action is in a menu, with its shortcut.
#include "app/gui/main_window.h"
#include "app/gui/workspace.h"

#include <QMenu>
#include <QToolBar>
#include <QToolButton>

namespace warpline {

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

void MainWindow::fillOnShow(QMenu* menu, void (MainWindow::*fill)(QMenu*))
{
    connect(menu, &QMenu::aboutToShow, this, [this, menu, fill] {
        // QMenu::clear() would leave the submenus behind.
        qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
        menu->clear();
        if (m_workspace)
            (this->*fill)(menu);
    });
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

} // namespace warpline
