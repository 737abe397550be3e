#include "views/timeline/highlights.h"

#include "views/core/text.h"
#include "views/panels/following.h"

#include <QPainter>

#include <cmath>
#include <map>
#include <utility>

namespace warpline {

namespace {

std::optional<QRectF> outlineBox(const TimelineView& view, const Row* row, Nanoseconds start, Nanoseconds end)
{
    if (!row || end < view.scope.range.from || start > view.scope.range.to)
        return std::nullopt;
    const double top = std::max(view.top(*row) + view.gap(*row) / 2, view.ceiling(*row));
    const double bottom = view.bottom(*row) - view.gap(*row) / 2;
    if (bottom <= top || top > view.size.height())
        return std::nullopt;
    const QRectF box(QPointF(std::floor(view.axis().x(start)), std::floor(top)),
                     QPointF(std::ceil(view.axis().x(end)), std::floor(bottom)));
    const double wider = std::max(7 - box.width(), 0.0) / 2;
    const double taller = std::max(1 - box.height(), 0.0);
    return box.adjusted(-wider, 0, wider, taller);
}

void outlineInTimeline(QPainter& painter, const Theme& theme, const std::optional<QRectF>& box, const QColor& color)
{
    if (!box)
        return;
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(theme.base(), 4));
    painter.drawRoundedRect(*box, 2, 2);
    painter.setPen(QPen(color, 2));
    painter.drawRoundedRect(*box, 2, 2);
}

void paintTie(QPainter& painter, const Theme& theme, const std::optional<QLineF>& line, const QColor& color,
              Qt::PenStyle style)
{
    if (!line)
        return;
    painter.setPen(QPen(theme.base(), 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(*line);
    painter.setPen(QPen(color, 2, style, Qt::RoundCap));
    painter.drawLine(*line);
}

void outlineProjections(QPainter& painter, const Scene& scene, const TimelineView& view, const Call& range)
{
    const ProcessId rank = scene.definitions()[range.id.lane.location].process;
    view.visitRows([&](const Row& row) {
        if (!row.projected || row.ranks.front() != rank)
            return;
        const std::span<const ProjectedRange> spans = projectionsIn(*row.projected, view.scope.range);
        const auto span = std::ranges::find(spans, range.id, &ProjectedRange::host);
        if (span != spans.end())
            outlineInTimeline(painter, scene.theme, outlineBox(view, &row, span->start, span->end), scene.theme.text());
    });
}

} // namespace

void paintTimelineSelection(QPainter& painter, const Scene& scene, const TimelineView& view, const Selection& selection)
{
    const Theme& theme = scene.theme;
    const auto link = [&](LaneId from, Nanoseconds start, LaneId to, Nanoseconds end, Qt::PenStyle style) {
        paintTie(painter, theme, view.line(from, start, to, end), theme.text(), style);
    };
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
    if (isProjected(scene.definitions()[call.function].group))
        outlineProjections(painter, scene, view, call);
    outlineInTimeline(painter, theme, outlineBox(view, view.layout->rowOf(call.id.lane), call.start, call.end),
                      theme.text());
}

void paintLaunchedWork(QPainter& painter, const Scene& scene, const TimelineView& view, const LaunchedWork& work)
{
    constexpr std::size_t mostTies = 16;
    std::map<const Row*, std::optional<QRectF>> runs;
    for (const Operation& operation : work.first) {
        if (!operation.call)
            continue;
        if (work.count <= mostTies && operation.launch && operation.launchTime) {
            paintTie(painter, scene.theme,
                     view.line(operation.launch->lane, *operation.launchTime, operation.call->lane, operation.start),
                     scene.theme.accent(), Qt::DotLine);
        }
        const Row* row = view.layout->rowOf(operation.call->lane);
        const auto box = outlineBox(view, row, operation.start, operation.start + operation.duration);
        std::optional<QRectF>& run = runs[row];
        if (box && run && run->intersects(*box))
            *run |= *box;
        else if (box)
            outlineInTimeline(painter, scene.theme, std::exchange(run, box), scene.theme.accent());
    }
    for (const auto& entry : runs)
        outlineInTimeline(painter, scene.theme, entry.second, scene.theme.accent());
}

void paintParticipants(QPainter& painter, const Scene& scene, const TimelineView& view,
                       const CollectiveInstance& instance)
{
    const Theme& theme = scene.theme;
    QColor wash = theme.accent();
    wash.setAlpha(170);
    // Of those that share a few lines of pixels, or are out of sight on one side, the tie takes the last to arrive.
    std::map<int, const Participant*> knots;
    std::map<int, QRectF> slivers;
    for (const Participant& member : instance.participants) {
        const Row* row = view.layout->rowOf(member.call ? member.call->id.lane : LaneId{member.location});
        if (!row)
            continue;
        const double y = std::clamp(view.top(*row), view.ceiling(*row) - view.unit(*row), view.size.height() + 0.0);
        const Participant*& knot = knots[qRound(y / 6) + (view.isHeld(*row) ? -view.size.height() : 0)];
        knot = knot && knot->start >= member.start ? knot : &member;
        for (const std::optional<Call>& call : {member.startCall, member.call}) {
            const auto box = call ? outlineBox(view, row, call->start, call->end) : std::nullopt;
            if (box && (view.unit(*row) < 6 || row->ranks.size() > 1))
                slivers[2 * qRound(box->top()) + (call == member.call)] |= *box;
            else
                outlineInTimeline(painter, theme, box, theme.accent());
        }
        if (member.startCall && member.call && view.unit(*row) >= 6 && row->ranks.size() == 1) {
            paintTie(painter, theme,
                     view.line(member.startCall->id.lane, member.startCall->end, {member.location}, member.call->start),
                     theme.accent(), Qt::DotLine);
        }
    }
    for (const auto& entry : slivers)
        painter.fillRect(entry.second, wash);
    QList<QLineF> ties;
    const Participant* above = nullptr;
    for (const auto& entry : knots) {
        const Participant& member = *entry.second;
        if (const auto tie
            = above ? view.line({above->location}, above->start, {member.location}, member.start) : std::nullopt)
            ties << *tie;
        above = &member;
    }
    // All halos go first, or each would cut into the line before it.
    painter.setPen(QPen(theme.base(), 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawLines(ties);
    painter.setPen(QPen(theme.accent(), 2, Qt::SolidLine, Qt::RoundCap));
    painter.drawLines(ties);
}

void paintAwaited(QPainter& painter, const Scene& scene, const TimelineView& view, LaneId waiter,
                  const Awaited& awaited)
{
    const Call& cause = awaited.cause;
    const QColor color = scene.theme.accent();
    outlineInTimeline(painter, scene.theme, outlineBox(view, view.layout->rowOf(cause.id.lane), cause.start, cause.end),
                      color);
    paintTie(painter, scene.theme, view.line(waiter, awaited.wait.from, cause.id.lane, awaited.causeTime), color,
             Qt::DashLine);
}

QString describeAwaited(const Definitions& definitions, const Awaited& awaited)
{
    return "waits " + durationText(awaited.wait.length()) + " for "
        + displayText(definitions[awaited.cause.function].shortName, 40) + " on "
        + displayText(definitions.fullName(awaited.cause.id.lane.location), 60);
}

QString describeInstance(const Definitions& definitions, const CollectiveInstance& instance)
{
    QString text = displayText(definitions[instance.operation], 40) + " of " + membersText(definitions, instance)
        + " on " + displayText(definitions[instance.communicator].name, 40);
    if (instance.participants.size() < 2)
        return text;
    const auto [first, last] = std::ranges::minmax(instance.participants, {}, &Participant::start);
    if (first.start == last.start)
        return text;
    return text + ", " + memberName(definitions, instance, last) + " joins last, "
        + durationText(last.start - first.start) + " after the first";
}

} // namespace warpline
