// A time chart's answers to the mouse, the wheel and the touchpad. Keys that zoom and pan are the window's actions.
#include "views/time_charts/time_panel.h"

#include "views/core/ruler.h"
#include "views/core/text.h"
#include "views/panels/description.h"

#include <QApplication>
#include <QMenu>
#include <QMouseEvent>
#include <QPointer>
#include <QScrollBar>

#include <cmath>

namespace warpline {

bool TimePanel::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip) {
        const QPoint position = static_cast<QHelpEvent*>(event)->pos();
        const QPointF point = inPlot(position);
        const auto show = [this, position](const TimeHit& hit) {
            showToolTipAt(position, hit.lines.isEmpty() ? QString() : plainToolTip(hit.lines));
        };
        if (const Marker* marker = point.y() < 0 && point.x() >= 0 ? markerAt(scene(), axis(), point.x()) : nullptr)
            show({summarize(*marker)});
        else
            withHitAt(m_toolTipJob, point, show);
        return true;
    }
    if (const auto pinch = pinchOf(*event)) {
        trackPointer(inPlot(pinch->first));
        state().zoomBy(pinch->second);
        return true;
    }
    return QueryPanel::event(event);
}

void TimePanel::withHitAt(Job& job, QPointF point, const std::function<void(const TimeHit&)>& use)
{
    if (!m_picture || !m_picture->emptyReason.isEmpty())
        return use({});
    const TimeView& shown = m_picture->view;
    if (point.x() >= plot().width() || point.y() < 0 || point.y() >= shown.size.height())
        return use({});
    if (point.x() >= 0 && (shown.scope.range != state().range() || shown.size.width() != plot().width())) {
        const Nanoseconds time = axis().timeAt(point.x());
        if (!shown.scope.range.contains(time))
            return use({});
        point.setX(shown.axis().x(time));
    }
    state().lookUp(
        job, [picture = m_picture, point](const Trace&) { return picture->hitAt(point); }, use);
}

TimeSnap TimePanel::snapAt(QPointF point) const
{
    TimeSnap snap{axis().timeAt(point.x()), axis().span(6)};
    if (const auto lane = m_picture && m_picture->emptyReason.isEmpty() ? m_picture->laneAt(point.y()) : std::nullopt)
        snap.lanes = {*lane};
    return snap;
}

void TimePanel::trackPointer(std::optional<QPointF> point)
{
    m_pointer = point;
    m_toolTipJob.cancel();
    state().setPointerTime(point && point->x() >= 0 ? std::optional(axis().timeAt(point->x())) : std::nullopt);
    update(0, 0, width(), plot().top());
}

void TimePanel::leaveEvent(QEvent*)
{
    trackPointer(std::nullopt);
}

void TimePanel::mousePressEvent(QMouseEvent* event)
{
    m_pressPoint = inPlot(event->position());
    m_pressRange = state().range();
    m_pressRow = m_scrollBar->value();
    m_press = snapAt(m_pressPoint);
    m_inputJob.cancel();
    if (std::exchange(m_gesture, Gesture::None) == Gesture::Zoom)
        m_span.reset();
    if (event->button() == Qt::MiddleButton) {
        m_gesture = Gesture::Pan;
        setCursor(Qt::ClosedHandCursor);
    } else if (event->button() == Qt::LeftButton) {
        m_span.reset();
        m_gesture = event->modifiers().testFlag(Qt::ShiftModifier) ? Gesture::Measure : Gesture::Click;
    }
    update();
}

void TimePanel::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF point = inPlot(event->position());
    const QPointF moved = point - m_pressPoint;
    trackPointer(point);
    if (m_gesture == Gesture::Click && m_pressPoint.x() >= 0 && std::abs(moved.x()) >= 4)
        m_gesture = Gesture::Zoom;
    const auto show = [this](TimeRange span) {
        m_span = span;
        update();
    };
    if (m_gesture == Gesture::Zoom) {
        show(spanBetween(m_press.time, axis().timeAt(point.x())));
    } else if (m_gesture == Gesture::Measure) {
        measureBetween(state(), m_inputJob, m_press, snapAt(point), show);
    } else if (m_gesture == Gesture::Pan) {
        state().glideTo(shiftRange(m_pressRange, -axis().span(moved.x())));
        m_scrollBar->setValue(m_pressRow - qRound(moved.y() * m_scrollBar->pageStep() / plot().height()));
    }
}

void TimePanel::mouseReleaseEvent(QMouseEvent* event)
{
    const Gesture gesture = std::exchange(m_gesture, Gesture::None);
    if (gesture == Gesture::Zoom) {
        const std::optional<TimeRange> span = std::exchange(m_span, std::nullopt);
        // A drag that comes back to where it began is called off.
        if (span && std::abs(inPlot(event->position()).x() - m_pressPoint.x()) >= 4)
            state().zoomTo(*span);
    } else if (gesture == Gesture::Click) {
        click(m_pressPoint);
    }
    unsetCursor();
    update();
}

void TimePanel::selectInstance(const Instance& instance)
{
    std::visit([this](auto id) { state().select(id); }, instance);
}

void TimePanel::click(QPointF point)
{
    withHitAt(m_inputJob, point, [this](const TimeHit& hit) {
        if (hit.target)
            selectInstance(*hit.target);
        else if (hit.list)
            state().showInstances(hit.listTitle, hit.list);
        else
            state().clearSelection();
    });
}

void TimePanel::mouseDoubleClickEvent(QMouseEvent* event)
{
    mousePressEvent(event);
    if (event->button() != Qt::LeftButton)
        return;
    withHitAt(m_inputJob, m_pressPoint, [this](const TimeHit& hit) {
        if (hit.target) {
            m_gesture = Gesture::None;
            selectInstance(*hit.target);
            state().zoomToSelection();
        }
    });
    // Or else the release would displace the lookup.
    if (m_inputJob.isBusy())
        m_gesture = Gesture::None;
}

void TimePanel::wheelEvent(QWheelEvent* event)
{
    trackPointer(inPlot(event->position()));
    if (!zoomOrPanByWheel(state(), *event)) {
        double whole = 0;
        const int rows = std::min(QApplication::wheelScrollLines(), (m_scrollBar->pageStep() + 1) / 2);
        m_wheelRows = std::modf(m_wheelRows + rows * event->angleDelta().y() / wheelNotch, &whole);
        m_scrollBar->setValue(m_scrollBar->value() - static_cast<int>(whole));
    }
    event->accept();
}

void TimePanel::keyPressEvent(QKeyEvent* event)
{
    if (!scrollByKey(*m_scrollBar, *event))
        QueryPanel::keyPressEvent(event);
}

void TimePanel::addActionsAt(QMenu& menu, QPoint position)
{
    withHitAt(m_inputJob, inPlot(position), [this, open = QPointer(&menu)](const TimeHit& hit) {
        if (hit.target)
            selectInstance(*hit.target);
        addActionsOnTop(open, [&] {
            const bool call = hit.target && std::holds_alternative<CallId>(*hit.target);
            if (hit.target)
                open->addAction(call ? "Zoom to This Call" : "Zoom to This Message", &state(),
                                &ViewState::zoomToSelection);
            if (call) {
                open->addAction("Copy Full Name", this, [this] {
                    if (const std::optional<Call>& selected = state().selection().call)
                        copyFullName(selected->function);
                });
            }
            if (hit.list)
                open->addAction("List Instances", this,
                                [this, hit] { state().showInstances(hit.listTitle, hit.list); });
        });
    });
}

} // namespace warpline
