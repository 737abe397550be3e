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
    m_pressPoint = inPlot(event->position());
    m_pressRange = state().range();
    m_pressScroll = m_scrollBar->value();
    m_press = snapAt(view(), m_pressPoint);
    m_inputJob.cancel();
    m_gesture = Gesture::None;
    m_zoomSpan.reset();
    if (event->button() == Qt::MiddleButton) {
        m_gesture = Gesture::Pan;
        setCursor(Qt::ClosedHandCursor);
    } else if (event->button() == Qt::LeftButton) {
        m_measurement.reset();
        m_gesture = event->modifiers().testFlag(Qt::ShiftModifier) ? Gesture::Measure : Gesture::Click;
    }
    update();
}

void TimelinePanel::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF point = inPlot(event->position());
    const QPointF moved = point - m_pressPoint;
    const TimelineView now = view();
    const Nanoseconds time = now.axis().timeAt(point.x());
    m_toolTipJob.cancel();
    m_pointer = point;
    trackPointer();
    if (m_gesture == Gesture::Click && m_pressPoint.x() >= 0 && std::abs(moved.x()) >= 4)
        m_gesture = Gesture::Zoom;
    const Row* pressed = now.rowAt(m_pressPoint.y());
    if (m_gesture == Gesture::Click && m_pressPoint.x() < 0 && pressed && std::abs(moved.y()) >= 4) {
        m_gesture = Gesture::MoveRow;
        m_draggedRow = &ownerOf(*pressed);
        setCursor(Qt::ClosedHandCursor);
    }

    switch (m_gesture) {
    case Gesture::Zoom:
        m_zoomSpan = spanBetween(m_press.time, time);
        update();
        break;
    case Gesture::Measure:
        measureBetween(state(), m_inputJob, m_press, snapAt(now, point), [this](TimeRange span) {
            m_measurement = span;
            update();
        });
        break;
    case Gesture::Pan:
        state().glideTo(shiftRange(m_pressRange, -now.axis().span(moved.x())));
        m_scrollBar->setValue(m_pressScroll - qRound(moved.y()));
        break;
    case Gesture::MoveRow:
        if (!now.isHeld(*m_draggedRow)) {
            const double beyond = point.y() - std::clamp(point.y(), now.heldHeight(), now.size.height() + 0.0);
            m_scrollBar->setValue(m_scrollBar->value() + qRound(beyond));
        }
        update();
        break;
    case Gesture::None:
    case Gesture::Click: {
        const Row* row = now.rowAt(point.y());
        setCursor(row && row->foldable && (point.x() < 0 || row->isHeading()) ? Qt::PointingHandCursor
                                                                              : Qt::ArrowCursor);
        break;
    }
    }
}

void TimelinePanel::mouseReleaseEvent(QMouseEvent* event)
{
    const Gesture gesture = std::exchange(m_gesture, Gesture::None);
    const std::optional<TimeRange> span = std::exchange(m_zoomSpan, std::nullopt);
    // A drag that comes back to where it began is called off.
    if (span && std::abs(inPlot(event->position()).x() - m_pressPoint.x()) >= 4)
        state().zoomTo(*span);
    else if (gesture == Gesture::Click)
        click(m_pressPoint, false);
    else if (gesture == Gesture::MoveRow)
        dropRow(inPlot(event->position()).y());
    if (gesture == Gesture::Pan || gesture == Gesture::MoveRow)
        unsetCursor();
    update();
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
