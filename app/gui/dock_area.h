// A widget with panels docked around its centre. It finds each new one a place, as a tab where room is short.
#pragma once

#include "views/charts/chart.h"

#include <QDockWidget>
#include <QMainWindow>

namespace warpline {

class DockArea : public QMainWindow {
public:
    DockArea();

    /// Docks it and brings it to the front. It covers `spared` only if there is no other way.
    void place(QDockWidget* dock, Placement placement, const QDockWidget* spared = nullptr);

    /// Gives the docks on that side their usual sizes.
    void evenOut(Placement placement);

    /// Only its own, not those of an area inside it.
    QList<QDockWidget*> docks() const { return findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly); }

protected:
    void childEvent(QChildEvent* event) override;

private:
    /// One dock of each set of tabs, and each dock that stands alone.
    QList<QDockWidget*> stacksAt(Placement placement) const;
    qsizetype roomAt(Placement placement, bool tight) const;
    int rightWidth() const;
    int bottomHeight() const;
};

} // namespace warpline
