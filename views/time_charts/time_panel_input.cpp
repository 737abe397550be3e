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
    const QPointF point = inPlot(event->position());
    m_pressRow = m_scrollBar->value();
    m_drag.press(*event, point, snapAt(point));
}

void TimePanel::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF point = inPlot(event->position());
    trackPointer(point);
    m_drag.move(point, axis(), [&] { return snapAt(point); });
    if (m_drag.gesture() == TimeDrag::Gesture::Pan) {
        const double down = point.y() - m_drag.pressPoint().y();
        m_scrollBar->setValue(m_pressRow - qRound(down * m_scrollBar->pageStep() / plot().height()));
    }
}

void TimePanel::mouseReleaseEvent(QMouseEvent* event)
{
    if (m_drag.release(inPlot(event->position())))
        click(m_drag.pressPoint());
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
    withHitAt(m_inputJob, m_drag.pressPoint(), [this](const TimeHit& hit) {
        if (hit.target) {
            m_drag.callOff();
            selectInstance(*hit.target);
            state().zoomToSelection();
        }
    });
    // Or else the release would displace the lookup.
    if (m_inputJob.isBusy())
        m_drag.callOff();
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
