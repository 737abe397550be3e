// What the timeline paints on the window's thread: the last frame's image, and the cheap layer over it.
#include "views/timeline/timeline_panel.h"

#include "model/report/units.h"
#include "views/core/legend.h"
#include "views/core/ruler.h"
#include "views/core/text.h"
#include "views/timeline/frame_painter.h"
#include "views/timeline/row_labels.h"

#include <QPainter>

#include <cmath>

namespace warpline {

void TimelinePanel::paintEvent(QPaintEvent*)
{
    // Nothing else tells a widget that it has moved to a screen of another scale.
    requestFrame();
    QPainter painter(this);
    painter.fillRect(rect(), scene().theme.base());
    if (m_layout->rows().empty()) {
        paintEmptyReason(painter, scene(), rect(), "This trace has no processes");
        return;
    }
    const QRect area = plot();
    const TimelineView now = view();
    paintRuler(painter, scene(), {now.scope.range, static_cast<double>(area.left()), now.axis().width}, 0);
    if (m_frame.view.scope == now.scope && m_frame.view.size == now.size)
        paintMessageDensity(painter, scene(), m_frame, area.left(), area.top());
    paintLegend(painter, scene(), m_legend, area.translated(0, area.height()));

    painter.translate(area.topLeft());
    paintPointer(painter, now);
    painter.setClipRect(-m_gutter, 0, m_gutter + area.width(), area.height());
    paintPlot(painter, now);
    paintRowLabels(painter, scene(), now, m_gutter);
    painter.setClipRect(QRect({}, area.size()));
    painter.setRenderHint(QPainter::Antialiasing);
    paintSelection(painter, now);
    if (m_zoomSpan || m_measurement)
        paintSpan(painter, now, m_zoomSpan ? *m_zoomSpan : *m_measurement);
}

void TimelinePanel::paintPlot(QPainter& painter, const TimelineView& now) const
{
    const TimelineView& old = m_frame.view;
    if (old == now) {
        painter.drawImage(0, 0, m_image);
        paintEmptyReason(painter, scene(), {{}, now.size}, m_frame.emptyReason());
        return;
    }
    // After a fold or a filter, the old picture would stand beside the wrong names.
    const TimeRange shared{std::max(old.scope.range.from, now.scope.range.from),
                           std::min(old.scope.range.to, now.scope.range.to)};
    if (old.layout != now.layout || shared.from >= shared.to)
        return;
    const TimeAxis source{old.scope.range, 0, static_cast<double>(m_image.width())};
    const double stretch = now.rowHeight / old.rowHeight;
    const double top = old.scroll * stretch - now.scroll;
    painter.drawImage(QRectF(QPointF(now.axis().x(shared.from), top),
                             QPointF(now.axis().x(shared.to), top + old.size.height() * stretch)),
                      m_image,
                      QRectF(QPointF(source.x(shared.from), 0), QPointF(source.x(shared.to), m_image.height())));
}

void TimelinePanel::paintSelection(QPainter& painter, const TimelineView& now) const
{
    const Theme& theme = scene().theme;
    const auto link = [&](LaneId from, Nanoseconds start, LaneId to, Nanoseconds end, Qt::PenStyle style) {
        if (const std::optional<QLineF> line = now.line(from, start, to, end)) {
            painter.setPen(QPen(theme.base(), 4, Qt::SolidLine, Qt::RoundCap));
            painter.drawLine(*line);
            painter.setPen(QPen(theme.text(), 2, style, Qt::RoundCap));
            painter.drawLine(*line);
        }
    };
    const Selection& selection = state().selection();
    if (const auto& message = selection.message)
        link({message->id.sender}, message->sendTime, {message->receiverLocation}, message->receiveTime, Qt::SolidLine);
    if (!selection.call)
        return;
    const Call& call = *selection.call;
    if (const auto& details = selection.details) {
        if (details->launch)
            link(details->launch->id.lane, details->launch->start, call.id.lane, call.start, Qt::DotLine);
        for (const Operation& operation : details->launched) {
            if (operation.call)
                link(call.id.lane, call.start, operation.call->lane, operation.start, Qt::DotLine);
        }
    }
    const Row* row = m_layout->rowOf(call.id.lane);
    if (!row || call.end < now.scope.range.from || call.start > now.scope.range.to)
        return;
    QRectF box(QPointF(std::floor(now.axis().x(call.start)), std::floor(now.top(*row) + now.gap() / 2)),
               QPointF(std::ceil(now.axis().x(call.end)), std::floor(now.bottom(*row) - now.gap() / 2)));
    const double extra = std::max(7 - box.width(), 0.0) / 2;
    box.adjust(-extra, 0, extra, 0);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(theme.base(), 4));
    painter.drawRoundedRect(box, 2, 2);
    painter.setPen(QPen(theme.text(), 2));
    painter.drawRoundedRect(box, 2, 2);
}

void TimelinePanel::paintPointer(QPainter& painter, const TimelineView& now) const
{
    if (!m_pointer || m_pointer->x() < 0 || m_pointer->x() > now.size.width())
        return;
    const int line = scene().line();
    const std::string time = formatInstant(now.axis().timeAt(m_pointer->x()), now.axis().step(1));
    painter.fillRect(QRectF(std::floor(m_pointer->x()), -line / 2.0, 1, line / 2.0), scene().theme.accent());
    painter.setFont(scene().font);
    painter.setPen(scene().theme.accent());
    drawElided(painter, QRect(-m_gutter, -plot().top(), m_gutter - line / 2, line * 3 / 2), displayText(time),
               Qt::AlignRight);
}

void TimelinePanel::paintSpan(QPainter& painter, const TimelineView& now, TimeRange span) const
{
    if (span.to < now.scope.range.from || span.from > now.scope.range.to)
        return;
    const QRectF area(QPointF(now.axis().x(span.from), -1), QPointF(now.axis().x(span.to), now.size.height() + 1));
    QColor wash = scene().theme.accent();
    wash.setAlpha(45);
    painter.setPen(scene().theme.accent());
    painter.setBrush(wash);
    painter.drawRect(area);

    const QString text = durationText(span.length());
    painter.setFont(scene().boldFont());
    QRectF label(0, 3, painter.fontMetrics().horizontalAdvance(text) + scene().line(), scene().line() + 4);
    label.moveLeft(std::max(std::min(area.center().x() - label.width() / 2, now.size.width() - label.width()), 0.0));
    painter.setBrush(scene().theme.accent());
    painter.drawRoundedRect(label, 4, 4);
    painter.setPen(scene().theme.base());
    drawElided(painter, label, text, Qt::AlignHCenter);
}

} // namespace warpline
