#include "views/timeline/picking.h"

#include <cmath>

namespace warpline {

namespace {

constexpr double pickPixels = 3;
constexpr double snapPixels = 6;

double distanceToLine(QPointF point, const QLineF& line)
{
    const QPointF along = line.p2() - line.p1();
    const double squared = QPointF::dotProduct(along, along);
    const double share = squared == 0 ? 0 : QPointF::dotProduct(point - line.p1(), along) / squared;
    return QLineF(point, line.pointAt(std::clamp(share, 0.0, 1.0))).length();
}

std::optional<MessageId> messageNear(const TimelineView& view, const TimelineFrame& frame, QPointF point)
{
    std::optional<MessageId> nearest;
    double least = pickPixels;
    for (const MessageLine& message : frame.messages.lines) {
        const auto line = view.line({message.id.sender}, message.sendTime, {message.receiver}, message.receiveTime);
        if (line && distanceToLine(point, *line) < least) {
            least = distanceToLine(point, *line);
            nearest = message.id;
        }
    }
    return nearest;
}

const Run* runShownAt(const TimelineFrame& frame, QPointF point)
{
    const QPointF pixel = point * frame.view.scale;
    for (std::size_t i = 0; i < frame.bands.size(); ++i) {
        if (pixel.y() < frame.bands[i].top || pixel.y() >= frame.bands[i].top + frame.bands[i].height)
            continue;
        for (const Run& run : frame.pictures[i].runs) {
            if (pixel.x() >= run.x && pixel.x() < run.x + run.width)
                return &run;
        }
    }
    return nullptr;
}

CallPick callPickAt(const TimelineView& view, const TimelineFrame& frame, QPointF point)
{
    const Row* row = view.rowAt(point.y());
    if (!row)
        return {};
    const Run* shown = runShownAt(frame, point);
    CallPick pick{.lanes = row->lanes,
                  .filter = view.scope.filter,
                  .time = view.axis().timeAt(point.x()),
                  .tolerance = view.axis().span(pickPixels),
                  .shownGroup = frame.view == view ? summaryGroupAt(frame, point) : std::nullopt,
                  .shownFunction = shown ? shown->function : FunctionId::None};
    // A pixel that holds many calls shows the function that took most of it, so a few probes are likely to hit that.
    constexpr int probes = 8;
    for (int i = 0; i < probes && (pick.shownGroup || (shown && !shown->single)); ++i)
        pick.probes.push_back(view.axis().timeAt(std::floor(point.x()) + (i + 0.5) / probes));
    return pick;
}

std::optional<ProjectedRange> projectionNear(const Definitions& definitions, const TimelineView& view, QPointF point)
{
    const Row* row = view.rowAt(point.y());
    if (!row || !row->projected)
        return std::nullopt;
    const Nanoseconds time = view.axis().timeAt(point.x());
    const Nanoseconds reach = view.axis().span(pickPixels);
    const auto distance = [&](const ProjectedRange& span) { return std::max(span.start - time, time - span.end); };
    const std::vector<bool> kept = matchingFunctions(definitions, view.scope.filter);
    std::optional<ProjectedRange> nearest;
    for (const ProjectedRange& span : projectionsIn(*row->projected, {time - reach, time + reach})) {
        if ((!nearest || distance(span) < distance(*nearest)) && keepsProjection(span, view.scope.filter, kept))
            nearest = span;
    }
    return nearest;
}

} // namespace

std::function<Pick(const Trace&)> pickAt(const Definitions& definitions, const TimelineView& view,
                                         const TimelineFrame& frame, QPointF point)
{
    if (!QRectF({}, view.size).contains(point))
        return [](const Trace&) { return Pick{}; };
    return [projection = projectionNear(definitions, view, point), near = callPickAt(view, frame, point),
            message = messageNear(view, frame, point), thinned = frame.thinned()](const Trace& trace) -> Pick {
        // Thinned lines lie everywhere, and would leave no call to click on.
        if (!message || thinned) {
            const auto call = projection ? queryCall(trace, projection->host) : queryPickedCall(trace, near);
            if (call || !message)
                return {.call = call, .projection = projection};
        }
        return {.message = queryMessage(trace, *message)};
    };
}

TimeSnap snapAt(const TimelineView& view, QPointF point)
{
    TimeSnap snap{view.axis().timeAt(point.x()), view.axis().span(snapPixels)};
    const Row* row = view.rowAt(point.y());
    if (row)
        snap.lanes = row->lanes;
    if (row && row->projected) {
        const TimeRange near{snap.time - snap.tolerance, snap.time + snap.tolerance};
        for (const ProjectedRange& span : projectionsIn(*row->projected, near))
            snap.otherEdges.insert(snap.otherEdges.end(), {span.start, span.end});
    }
    return snap;
}

} // namespace warpline
