// What the timeline paints on the window's thread: the last frame's image, and the cheap layer over it.
#include "views/timeline/timeline_panel.h"

#include "model/report/units.h"
#include "views/core/legend.h"
#include "views/core/ruler.h"
#include "views/core/text.h"
#include "views/core/time_input.h"
#include "views/timeline/frame_painter.h"
#include "views/timeline/highlights.h"
#include "views/timeline/row_edits.h"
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
        paintEmptyReason(painter, scene(), rect(), m_layout->emptyReason());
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
    if (m_draggedRow && m_pointer)
        paintDrop(painter, now);
    painter.setClipRect(QRect({}, area.size()));
    painter.setRenderHint(QPainter::Antialiasing);
    for (const CollectiveInstance& instance : m_instances)
        paintParticipants(painter, scene(), now, instance);
    paintLaunchedWork(painter, scene(), now, m_work);
    if (const std::optional<Call>& call = state().selection().call; call && m_awaited)
        paintAwaited(painter, scene(), now, call->id.lane, *m_awaited);
    paintTimelineSelection(painter, scene(), now, state().selection());
    if (const auto span = m_drag.span())
        paintSpan(painter, scene(), now.axis(), now.size.height(), *span);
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
    if (!old.layout || !old.layout->hasSameRows(*now.layout) || old.heldRows().size() != now.heldRows().size()
        || shared.from >= shared.to)
        return;
    const TimeAxis source{old.scope.range, 0, static_cast<double>(m_image.width())};
    const auto stretchPart = [&](double from, double to, double top, double bottom) {
        painter.drawImage(
            QRectF(QPointF(now.axis().x(shared.from), top), QPointF(now.axis().x(shared.to), bottom)), m_image,
            QRectF(QPointF(source.x(shared.from), from * old.scale), QPointF(source.x(shared.to), to * old.scale)));
    };
    const auto moved = [&](double y) { return (y - old.origin()) * now.rowHeight / old.rowHeight + now.origin(); };
    stretchPart(old.heldHeight(), old.size.height(), moved(old.heldHeight()), moved(old.size.height()));
    if (now.heldHeight() > 0) {
        painter.fillRect(QRectF(0, 0, now.size.width(), now.heldHeight()), scene().theme.base());
        stretchPart(0, old.heldHeight(), 0, now.heldHeight());
    }
}

void TimelinePanel::paintDrop(QPainter& painter, const TimelineView& now) const
{
    QColor wash = scene().theme.accent();
    wash.setAlpha(45);
    const QRectF moved = now.area(*m_draggedRow) | now.area(lastRowUnder(*m_layout, *m_draggedRow));
    painter.fillRect(moved.adjusted(-m_gutter, 0, 0, 0), wash);
    const double y = std::clamp(dropAt(now, m_pointer->y()).y, now.ceiling(*m_draggedRow), now.size.height() + 0.0);
    painter.fillRect(QRectF(-m_gutter, std::round(y) - 2, m_gutter + now.size.width(), 4), scene().theme.accent());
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

} // namespace warpline
