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

/// A pixel that holds many calls shows the function that took most of it, so a few probes are likely to hit that.
std::optional<Call> probePixel(const Trace& trace, const TimeAxis& axis, LaneId lane, double x,
                               const std::function<bool(const Call&)>& wanted)
{
    constexpr int probes = 8;
    for (int i = 0; i < probes; ++i) {
        const auto call = queryCallAt(trace, lane, axis.timeAt(std::floor(x) + (i + 0.5) / probes));
        if (call && wanted(*call))
            return call;
    }
    return std::nullopt;
}

std::optional<Call> callNear(const Trace& trace, const TimelineView& view, const TimelineFrame& frame, QPointF point)
{
    const Row* row = view.rowAt(point.y());
    if (!row)
        return std::nullopt;
    // Of the lanes in a folded row, the user means the one that gave the pixel its colour.
    const Run* shown = runShownAt(frame, point);
    const std::vector<bool> drawn = drawnFunctions(trace.definitions(), view.scope.filter);
    const auto isDrawn = [&](const std::optional<Call>& call) {
        return call && drawn[indexOf(call->function)] && view.scope.filter.duration.contains(call->duration());
    };
    const std::optional<Group> stacked = frame.view == view ? summaryGroupAt(frame, point) : std::nullopt;
    const auto isMeant = [&](const Call& call) {
        return stacked ? trace.definitions()[call.function].shownGroup() == stacked
                       : shown && call.function == shown->function;
    };
    const Nanoseconds time = view.axis().timeAt(point.x());
    std::optional<Call> found;
    for (const LaneId lane : row->lanes) {
        if (stacked || (shown && !shown->single)) {
            const auto wanted = [&](const Call& call) { return isDrawn(call) && isMeant(call); };
            if (const auto call = probePixel(trace, view.axis(), lane, point.x(), wanted))
                return call;
        }
        auto call = queryCallAt(trace, lane, time, view.axis().span(pickPixels));
        // A short call nearby is preferred, but the filter may hide it.
        if (!isDrawn(call))
            call = queryCallAt(trace, lane, time);
        if (!isDrawn(call))
            continue;
        if (isMeant(*call))
            return call;
        if (!found)
            found = call;
    }
    return found;
}

std::optional<ProjectedRange> projectionNear(const Trace& trace, const TimelineView& view, QPointF point)
{
    const Row* row = view.rowAt(point.y());
    if (!row || !row->projected)
        return std::nullopt;
    const Nanoseconds time = view.axis().timeAt(point.x());
    const Nanoseconds reach = view.axis().span(pickPixels);
    const auto distance = [&](const ProjectedRange& span) { return std::max(span.start - time, time - span.end); };
    const std::vector<bool> kept = matchingFunctions(trace.definitions(), view.scope.filter);
    std::optional<ProjectedRange> nearest;
    for (const ProjectedRange& span : projectionsIn(*row->projected, {time - reach, time + reach})) {
        if ((!nearest || distance(span) < distance(*nearest)) && keepsProjection(span, view.scope.filter, kept))
            nearest = span;
    }
    return nearest;
}

} // namespace

Pick pickAt(const Trace& trace, const TimelineView& view, const TimelineFrame& frame, QPointF point)
{
    if (!QRectF({}, view.size).contains(point))
        return {};
    const std::optional<ProjectedRange> projection = projectionNear(trace, view, point);
    const std::optional<Call> call
        = projection ? queryCall(trace, projection->host) : callNear(trace, view, frame, point);
    // Thinned lines lie everywhere, and would leave no call to click on.
    if (!call || !frame.thinned()) {
        if (const std::optional<MessageId> message = messageNear(view, frame, point))
            return {.message = message};
    }
    return {.call = call, .projection = projection};
}

Nanoseconds snappedTime(const Trace& trace, const TimelineView& view, QPointF point)
{
    const Nanoseconds time = view.axis().timeAt(point.x());
    std::optional<Nanoseconds> nearest;
    const Nanoseconds reach = view.axis().span(snapPixels);
    const auto offer = [&](std::optional<Nanoseconds> edge) {
        if (edge && abs(*edge - time) <= reach && (!nearest || abs(*edge - time) < abs(*nearest - time)))
            nearest = edge;
    };
    const Row* row = view.rowAt(point.y());
    if (!row)
        return time;
    for (const LaneId lane : row->lanes)
        offer(queryNearestEdge(trace, lane, time, reach));
    if (row->projected) {
        for (const ProjectedRange& span : projectionsIn(*row->projected, {time - reach, time + reach})) {
            offer(span.start);
            offer(span.end);
        }
    }
    return nearest.value_or(time);
}

} // namespace warpline
