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
std::optional<Call> probePixel(const Trace& trace, const TimeAxis& axis, LaneId lane, double x, FunctionId function)
{
    constexpr int probes = 8;
    for (int i = 0; i < probes; ++i) {
        const auto call = queryCallAt(trace, lane, axis.timeAt(std::floor(x) + (i + 0.5) / probes));
        if (call && call->function == function)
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
    const auto isDrawn = [&](const std::optional<Call>& call) { return call && drawn[indexOf(call->function)]; };
    const Nanoseconds time = view.axis().timeAt(point.x());
    std::optional<Call> found;
    for (const LaneId lane : row->lanes) {
        if (shown && !shown->single) {
            if (const auto call = probePixel(trace, view.axis(), lane, point.x(), shown->function))
                return call;
        }
        auto call = queryCallAt(trace, lane, time, view.axis().span(pickPixels));
        // A short call nearby is preferred, but the filter may hide it.
        if (!isDrawn(call))
            call = queryCallAt(trace, lane, time);
        if (!isDrawn(call))
            continue;
        if (shown && call->function == shown->function)
            return call;
        if (!found)
            found = call;
    }
    return found;
}

} // namespace

Pick pickAt(const Trace& trace, const TimelineView& view, const TimelineFrame& frame, QPointF point)
{
    if (!QRectF({}, view.size).contains(point))
        return {};
    const std::optional<Call> call = callNear(trace, view, frame, point);
    // Thinned lines lie everywhere, and would leave no call to click on.
    if (!call || !frame.thinned()) {
        if (const std::optional<MessageId> message = messageNear(view, frame, point))
            return {.message = message};
    }
    return {.call = call};
}

Nanoseconds snappedTime(const Trace& trace, const TimelineView& view, QPointF point)
{
    const Nanoseconds time = view.axis().timeAt(point.x());
    std::optional<Nanoseconds> nearest;
    if (const Row* row = view.rowAt(point.y())) {
        for (const LaneId lane : row->lanes) {
            const auto edge = queryNearestEdge(trace, lane, time, view.axis().span(snapPixels));
            if (edge && (!nearest || abs(*edge - time) < abs(*nearest - time)))
                nearest = edge;
        }
    }
    return nearest.value_or(time);
}

} // namespace warpline
