// The timeline's answers to the mouse, the wheel and the touchpad. Keys that zoom and pan are the window's actions.
#include "views/timeline/timeline_panel.h"

#include "views/core/time_input.h"
#include "views/timeline/row_edits.h"

#include <QApplication>
#include <QMouseEvent>
#include <QScrollBar>

#include <cmath>

namespace warpline {

bool TimelinePanel::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip) {
        showToolTip(static_cast<QHelpEvent*>(event)->pos());
        return true;
    }
    if (const auto pinch = pinchOf(*event)) {
        m_pointer = inPlot(pinch->first);
        trackPointer();
        state().zoomBy(pinch->second);
        return true;
    }
    return Panel::event(event);
}

void TimelinePanel::trackPointer()
{
    const bool onAxis = m_pointer && m_pointer->x() >= 0;
    state().setPointerTime(onAxis ? std::optional(view().axis().timeAt(m_pointer->x())) : std::nullopt);
    update(0, 0, width(), plot().top());
}

void TimelinePanel::leaveEvent(QEvent*)
{
    m_toolTipJob.cancel();
    m_pointer.reset();
    trackPointer();
}

void TimelinePanel::mousePressEvent(QMouseEvent* event)
{
    const QPointF point = inPlot(event->position());
    m_pressScroll = m_scrollBar->value();
    m_draggedRow = nullptr;
    m_drag.press(*event, point, snapAt(view(), point));
}

void TimelinePanel::mouseMoveEvent(QMouseEvent* event)
{
    using enum TimeDrag::Gesture;
    const QPointF point = inPlot(event->position());
    const QPointF pressPoint = m_drag.pressPoint();
    const double down = point.y() - pressPoint.y();
    const TimelineView now = view();
    m_toolTipJob.cancel();
    m_pointer = point;
    trackPointer();
    m_drag.move(point, now.axis(), [&] { return snapAt(now, point); });
    const Row* pressed = now.rowAt(pressPoint.y());
    if (m_drag.gesture() == Click && pressPoint.x() < 0 && pressed && std::abs(down) >= TimeDrag::leastDistance) {
        m_drag.callOff();
        m_draggedRow = &ownerOf(*pressed);
        setCursor(Qt::ClosedHandCursor);
    }

    if (m_draggedRow) {
        if (!now.isHeld(*m_draggedRow)) {
            const double beyond = point.y() - std::clamp(point.y(), now.heldHeight(), now.size.height() + 0.0);
            m_scrollBar->setValue(m_scrollBar->value() + qRound(beyond));
        }
        update();
    } else if (m_drag.gesture() == Pan) {
        m_scrollBar->setValue(m_pressScroll - qRound(down));
    } else if (m_drag.gesture() == None || m_drag.gesture() == Click) {
        const Row* row = now.rowAt(point.y());
        setCursor(row && row->foldable && (point.x() < 0 || row->isHeading()) ? Qt::PointingHandCursor
                                                                              : Qt::ArrowCursor);
    }
}

void TimelinePanel::mouseReleaseEvent(QMouseEvent* event)
{
    const QPointF point = inPlot(event->position());
    if (m_drag.release(point)) {
        click(m_drag.pressPoint(), false);
    } else if (m_draggedRow) {
        dropRow(point.y());
        m_draggedRow = nullptr;
        unsetCursor();
    }
}

void TimelinePanel::click(QPointF point, bool zoom)
{
    const TimelineView now = view();
    const Row* row = now.rowAt(point.y());
    const auto fold = row && row->foldable && (point.x() < 0 || row->isHeading())
        ? std::optional(std::pair(row->key, !row->folded))
        : std::nullopt;
    state().lookUp(m_inputJob, pickAt(state().definitions(), now, m_frame, point),
                   [this, fold, zoom](const Pick& pick) {
                       if (pick.message)
                           state().selectMessage(*pick.message);
                       else if (pick.call)
                           state().selectCall(*pick.call);
                       else if (fold)
                           editRows([&](RowOptions& rows) {
                               setFolded(rows, RowNames(state().definitions()), fold->first, fold->second);
                           });
                       else
                           state().clearSelection();
                       if (zoom)
                           state().zoomToSelection();
                   });
}

void TimelinePanel::mouseDoubleClickEvent(QMouseEvent* event)
{
    const QPointF point = inPlot(event->position());
    const Row* row = view().rowAt(point.y());
    if (event->button() != Qt::LeftButton || point.x() < 0 || !row || row->isHeading()) {
        mousePressEvent(event);
        return;
    }
    click(point, true);
}

void TimelinePanel::wheelEvent(QWheelEvent* event)
{
    m_pointer = inPlot(event->position());
    trackPointer();
    const double rows = QApplication::wheelScrollLines() * event->angleDelta().y() / wheelNotch;
    if (!zoomOrPanByWheel(state(), *event))
        m_scrollBar->setValue(m_scrollBar->value() - qRound(rows * view().rowHeight));
    event->accept();
}

void TimelinePanel::keyPressEvent(QKeyEvent* event)
{
    if (!scrollByKey(*m_scrollBar, *event))
        Panel::keyPressEvent(event);
}

} // namespace warpline
