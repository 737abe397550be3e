#include "model/query/picks.h"

#include "model/query/forwarding.h"

namespace warpline {

std::optional<Call> queryPickedCall(const Trace& trace, const CallPick& pick)
{
    if (trace.isRemote())
        return pick.lanes.empty() ? std::nullopt : askServer(queryPickedCall, trace, pick);
    const std::vector<bool> drawn = drawnFunctions(trace.definitions(), pick.filter);
    const auto isDrawn = [&](const std::optional<Call>& call) {
        return call && drawn[indexOf(call->function)] && pick.filter.duration.contains(call->duration());
    };
    const auto isMeant = [&](const Call& call) {
        return pick.shownGroup ? trace.definitions()[call.function].shownGroup() == pick.shownGroup
                               : call.function == pick.shownFunction;
    };
    std::optional<Call> found;
    for (const LaneId lane : pick.lanes) {
        for (const Nanoseconds probe : pick.probes) {
            if (const auto call = queryCallAt(trace, lane, probe); isDrawn(call) && isMeant(*call))
                return call;
        }
        auto call = queryCallAt(trace, lane, pick.time, pick.tolerance);
        // A short call nearby is preferred, but the filter may hide it.
        if (!isDrawn(call))
            call = queryCallAt(trace, lane, pick.time);
        if (!isDrawn(call))
            continue;
        if (isMeant(*call))
            return call;
        if (!found)
            found = call;
    }
    return found;
}

Nanoseconds querySnappedTime(const Trace& trace, const TimeSnap& snap)
{
    if (trace.isRemote())
        return askServer(querySnappedTime, trace, snap);
    std::optional<Nanoseconds> nearest;
    const auto offer = [&](std::optional<Nanoseconds> edge) {
        if (edge && abs(*edge - snap.time) <= snap.tolerance
            && (!nearest || abs(*edge - snap.time) < abs(*nearest - snap.time)))
            nearest = edge;
    };
    for (const LaneId lane : snap.lanes)
        offer(queryNearestEdge(trace, lane, snap.time, snap.tolerance));
    std::ranges::for_each(snap.otherEdges, offer);
    return nearest.value_or(snap.time);
}

std::vector<std::variant<Call, Message>> queryInstances(const Trace& trace, const std::vector<Instance>& instances,
                                                        const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryInstances, trace, instances, stop);
    std::vector<std::variant<Call, Message>> found;
    found.reserve(instances.size());
    for (const Instance& instance : instances) {
        throwIfStopped(stop);
        if (const auto* call = std::get_if<CallId>(&instance))
            found.emplace_back(queryCall(trace, *call));
        else
            found.emplace_back(queryMessage(trace, std::get<MessageId>(instance)));
    }
    return found;
}

} // namespace warpline
