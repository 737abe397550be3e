#include "app/gui/dock_area.h"

#include <QChildEvent>
#include <QLayout>
#include <QTabBar>

namespace warpline {

namespace {

Qt::DockWidgetArea sideOf(Placement placement)
{
    return placement == Placement::Right ? Qt::RightDockWidgetArea : Qt::BottomDockWidgetArea;
}

} // namespace

DockArea::DockArea()
{
    setWindowFlags(Qt::Widget);
    setContextMenuPolicy(Qt::NoContextMenu);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    setCorner(Qt::TopRightCorner, Qt::RightDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
}

QList<QDockWidget*> DockArea::stacksAt(Placement placement) const
{
    QList<QDockWidget*> stacks;
    QList<QDockWidget*> covered;
    QList<QDockWidget*> all = docks();
    // The dock in front is the one whose size counts.
    std::stable_partition(all.begin(), all.end(), [](const QDockWidget* dock) { return dock->x() >= 0; });
    for (QDockWidget* dock : all) {
        if (dock->isHidden() || dock->isFloating() || dockWidgetArea(dock) != sideOf(placement)
            || covered.contains(dock))
            continue;
        stacks << dock;
        covered << tabifiedDockWidgets(dock);
    }
    return stacks;
}

int DockArea::rightWidth() const
{
    const int line = fontMetrics().height();
    return std::min(std::clamp(width() * 7 / 25, 25 * line, 32 * line), width() * 2 / 5);
}

int DockArea::bottomHeight() const
{
    const int line = fontMetrics().height();
    int wanted = 0;
    for (QDockWidget* stack : stacksAt(Placement::Bottom))
        wanted = std::max(wanted, stack->sizeHint().height() + (tabifiedDockWidgets(stack).isEmpty() ? 0 : 2 * line));
    return std::max({std::min(wanted, height() * 2 / 5), height() / 4, 10 * line});
}

qsizetype DockArea::roomAt(Placement placement, bool tight) const
{
    const int line = fontMetrics().height();
    if (placement == Placement::Right)
        return height() / (17 * line);
    if (placement == Placement::Bottom)
        return (width() - rightWidth()) / ((tight ? 22 : 34) * line);
    return (height() - 14 * line) / (10 * line);
}

void DockArea::place(QDockWidget* dock, Placement placement, const QDockWidget* spared)
{
    if (dockWidgetArea(dock) != Qt::NoDockWidgetArea)
        removeDockWidget(dock);
    dock->hide();
    dock->setFloating(false);
    QList<QDockWidget*> stacks = stacksAt(placement);
    const qsizetype count = stacks.size();
    const auto isSpared = [&](QDockWidget* stack) { return stack == spared; };
    const bool onlySpared = count == 1 && isSpared(stacks.front());
    const bool alone = count == 0 || count < roomAt(placement, onlySpared);
    if (alone) {
        addDockWidget(sideOf(placement), dock, placement == Placement::Bottom ? Qt::Horizontal : Qt::Vertical);
    } else {
        // Every click ends in the selection panel, so it stays in sight as long as it can.
        const auto cost = [&](QDockWidget* stack) {
            return std::tuple(isSpared(stack), stack->objectName() == "selection", tabifiedDockWidgets(stack).size());
        };
        tabifyDockWidget(*std::ranges::min_element(stacks, {}, cost), dock);
    }
    dock->show();
    layout()->activate();
    dock->raise();
    if (alone) {
        evenOut(placement);
    } else if (placement == Placement::Bottom && height() - centralWidget()->height() < bottomHeight()) {
        resizeDocks({dock}, {bottomHeight()}, Qt::Vertical);
        layout()->activate();
    }
}

void DockArea::evenOut(Placement placement)
{
    const QList<QDockWidget*> stacks = stacksAt(placement);
    const auto count = static_cast<int>(stacks.size());
    if (count == 0)
        return;
    const int line = fontMetrics().height();
    const auto resizeAll
        = [&](int size, Qt::Orientation orientation) { resizeDocks(stacks, QList<int>(count, size), orientation); };
    if (placement == Placement::Right) {
        resizeAll(rightWidth(), Qt::Horizontal);
        resizeAll(height() / count, Qt::Vertical);
    } else if (placement == Placement::Bottom) {
        resizeAll(bottomHeight(), Qt::Vertical);
        resizeAll((width() - rightWidth()) / count, Qt::Horizontal);
    } else {
        resizeAll(std::min(height() * 4 / (4 * count + 5), 15 * line), Qt::Vertical);
    }
    layout()->activate();
}

void DockArea::childEvent(QChildEvent* event)
{
    // Qt makes these itself, and would shorten the titles until none can be read.
    if (auto* tabs = event->polished() ? qobject_cast<QTabBar*>(event->child()) : nullptr) {
        tabs->setElideMode(Qt::ElideNone);
        tabs->setUsesScrollButtons(true);
        tabs->setDrawBase(false);
    }
    QMainWindow::childEvent(event);
}

} // namespace warpline
