#include "views/core/time_input.h"

#include "views/core/text.h"

#include <QPainter>
#include <QScrollBar>
#include <QWheelEvent>

#include <cmath>

namespace warpline {

std::optional<std::pair<QPointF, double>> pinchOf(const QEvent& event)
{
    const auto* gesture
        = event.type() == QEvent::NativeGesture ? static_cast<const QNativeGestureEvent*>(&event) : nullptr;
    if (!gesture || gesture->gestureType() != Qt::ZoomNativeGesture)
        return std::nullopt;
    return std::pair(gesture->position(), std::exp(-gesture->value()));
}

bool zoomOrPanByWheel(ViewState& state, const QWheelEvent& event)
{
    const QPoint angle = event.angleDelta();
    if (event.modifiers().testFlag(Qt::ControlModifier))
        state.zoomBy(std::pow(0.75, angle.y() / wheelNotch));
    else if (std::abs(angle.x()) > std::abs(angle.y()))
        state.panBy(-0.1 * angle.x() / wheelNotch);
    else if (event.modifiers().testFlag(Qt::ShiftModifier))
        state.panBy(-0.1 * angle.y() / wheelNotch);
    else
        return false;
    return true;
}

bool scrollByKey(QScrollBar& bar, const QKeyEvent& event)
{
    static const std::map<int, QScrollBar::SliderAction> actions{{Qt::Key_Up, QScrollBar::SliderSingleStepSub},
                                                                 {Qt::Key_Down, QScrollBar::SliderSingleStepAdd},
                                                                 {Qt::Key_PageUp, QScrollBar::SliderPageStepSub},
                                                                 {Qt::Key_PageDown, QScrollBar::SliderPageStepAdd}};
    const auto action = actions.find(event.key());
    if (action != actions.end())
        bar.triggerAction(action->second);
    return action != actions.end();
}

void paintSpan(QPainter& painter, const Scene& scene, const TimeAxis& axis, int height, TimeRange span)
{
    if (span.to < axis.range.from || span.from > axis.range.to)
        return;
    const QRectF area(QPointF(axis.x(span.from), -1), QPointF(axis.x(span.to), height + 1));
    QColor wash = scene.theme.accent();
    wash.setAlpha(45);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(scene.theme.accent());
    painter.setBrush(wash);
    painter.drawRect(area);

    const QString text = durationText(span.length());
    painter.setFont(scene.boldFont());
    QRectF label(0, 3, painter.fontMetrics().horizontalAdvance(text) + scene.line(), scene.line() + 4);
    label.moveLeft(std::max(std::min(area.center().x() - label.width() / 2, axis.width - label.width()), 0.0));
    painter.setBrush(scene.theme.accent());
    painter.drawRoundedRect(label, 4, 4);
    painter.setPen(scene.theme.base());
    drawElided(painter, label, text, Qt::AlignHCenter);
}

} // namespace warpline
