// Which panel is the current one, and which gets a key that several of them have.
#include "app/gui/panel_frame.h"
#include "app/gui/workspace.h"

#include <QAction>
#include <QEvent>

#include <set>

namespace warpline {

void Workspace::noteFocus(const QWidget* widget)
{
    for (const Entry& entry : m_entries) {
        if (widget && entry.card && entry.card->isAncestorOf(widget) && entry.panel != m_current) {
            m_current = entry.panel;
            assignShortcuts();
        }
    }
}

/// Qt triggers neither of two actions with one key. It goes to the current panel, else the timeline, else the oldest.
void Workspace::assignShortcuts()
{
    std::vector<const Entry*> order;
    for (const Entry& entry : m_entries)
        order.push_back(&entry);
    std::ranges::stable_sort(order, {}, [this](const Entry* entry) {
        const bool inSight = !entry->dock || entry->dock->isInFront();
        return std::tuple(!inSight, entry->panel != m_current, entry->placement != Placement::Centre);
    });
    std::set<QKeySequence> taken;
    for (const Entry* entry : order) {
        for (QAction* action : entry->options + entry->exports) {
            if (action->shortcut().isEmpty() || action->shortcutContext() == Qt::WidgetWithChildrenShortcut)
                continue;
            action->setShortcutContext(taken.insert(action->shortcut()).second ? Qt::WindowShortcut
                                                                               : Qt::WidgetShortcut);
        }
    }
}

bool Workspace::eventFilter(QObject*, QEvent* event)
{
    const std::array changes{QEvent::Move, QEvent::Resize, QEvent::ShowToParent, QEvent::HideToParent};
    if (std::ranges::find(changes, event->type()) != changes.end()) {
        assignShortcuts();
        emit layoutChanged();
    }
    return false;
}

} // namespace warpline
