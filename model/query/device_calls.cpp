#include "model/query/device_calls.h"

#include "model/query/call_scanner.h"
#include "model/query/forwarding.h"

namespace warpline {

std::optional<Call> queryLongestOnDevice(const Trace& trace, ProcessId rank, std::int64_t device, const Scope& scope,
                                         const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryLongestOnDevice, trace, rank, device, scope, stop);
    const Definitions& definitions = trace.definitions();
    std::vector<LaneId> lanes;
    for (const LocationId id : matchingLocations(definitions, {.ranks = {rank}})) {
        const Location& location = definitions[id];
        if (location.kind != LocationKind::Stream || location.device != device)
            continue;
        for (std::uint32_t number = 0; number < location.lanes; ++number)
            lanes.push_back({id, number});
    }
    const std::vector<bool> matching = matchingFunctions(definitions, scope.filter);
    const QueryProgress progress(stop, recordsIn(trace.index(), lanes, scope.range));
    std::optional<Call> longest;
    const auto consider = [&](const Call& call) {
        const Group group = definitions[call.function].group;
        if ((group == Group::Kernel || group == Group::Copy) && matching[indexOf(call.function)]
            && scope.filter.duration.contains(call.duration()) && (!longest || call.duration() > longest->duration()))
            longest = call;
    };
    const auto ignore = [](const Call&) {};
    for (const LaneId lane : lanes)
        scanCalls(trace.index(), lane, scope.range, progress, ignore, consider);
    return longest;
}

} // namespace warpline
