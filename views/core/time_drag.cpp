#include "views/core/time_drag.h"

#include <QMouseEvent>
#include <QWidget>

#include <cmath>

namespace warpline {
namespace {

TimeRange spanBetween(Nanoseconds one, Nanoseconds other)
{
    return {std::min(one, other), std::max(one, other)};
}

} // namespace

TimeDrag::TimeDrag(QWidget& panel, ViewState& state, Job& job)
    : m_panel(panel)
    , m_state(state)
    , m_job(job)
{
}

void TimeDrag::press(const QMouseEvent& event, QPointF point, TimeSnap snap)
{
    callOff();
    m_job.cancel();
    m_pressPoint = point;
    m_pressRange = m_state.range();
    m_press = std::move(snap);
    if (event.button() == Qt::MiddleButton) {
        m_gesture = Gesture::Pan;
        m_panel.setCursor(Qt::ClosedHandCursor);
    } else if (event.button() == Qt::LeftButton) {
        m_span.reset();
        m_gesture = event.modifiers().testFlag(Qt::ShiftModifier) ? Gesture::Measure : Gesture::Click;
    }
    m_panel.update();
}

void TimeDrag::move(QPointF point, const TimeAxis& axis, const std::function<TimeSnap()>& snap)
{
    const double moved = point.x() - m_pressPoint.x();
    if (m_gesture == Gesture::Click && m_pressPoint.x() >= 0 && std::abs(moved) >= leastDistance)
        m_gesture = Gesture::Zoom;
    if (m_gesture == Gesture::Zoom) {
        showSpan(spanBetween(m_press.time, axis.timeAt(point.x())));
    } else if (m_gesture == Gesture::Measure) {
        // First as the pointer has it, and again once its ends have snapped to the calls near them.
        const TimeSnap to = snap();
        showSpan(spanBetween(m_press.time, to.time));
        m_state.lookUp(
            m_job,
            [from = m_press, to](const Trace& trace) {
                return spanBetween(querySnappedTime(trace, from), querySnappedTime(trace, to));
            },
            [this](TimeRange span) { showSpan(span); });
    } else if (m_gesture == Gesture::Pan) {
        m_state.glideTo(shiftRange(m_pressRange, -axis.span(moved)));
    }
}

bool TimeDrag::release(QPointF point)
{
    const Gesture ended = m_gesture;
    const std::optional<TimeRange> chosen = m_span;
    callOff();
    // A drag that comes back to where it began is called off.
    if (ended == Gesture::Zoom && chosen && std::abs(point.x() - m_pressPoint.x()) >= leastDistance)
        m_state.zoomTo(*chosen);
    m_panel.update();
    return ended == Gesture::Click;
}

void TimeDrag::callOff()
{
    if (m_gesture == Gesture::Zoom)
        m_span.reset();
    if (m_gesture == Gesture::Pan)
        m_panel.unsetCursor();
    m_gesture = Gesture::None;
}

void TimeDrag::clearMeasurement()
{
    if (m_gesture != Gesture::Zoom)
        m_span.reset();
}

void TimeDrag::showSpan(TimeRange span)
{
    m_span = span;
    m_panel.update();
}

} // namespace warpline
