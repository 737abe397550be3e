#include "model/query/lane_groups.h"

#include "model/index/lane.h"
#include "model/query/forwarding.h"

namespace warpline {

LaneGroups queryLaneGroups(const Trace& trace, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryLaneGroups, trace, stop);
    const Definitions& definitions = trace.definitions();
    LaneGroups result;
    for (std::size_t i = 0; i < definitions.locations.size(); ++i) {
        const auto id = static_cast<LocationId>(i);
        if (definitions[id].lanes < 2)
            continue;
        throwIfStopped(stop);
        for (std::uint32_t number = 0; number < definitions[id].lanes; ++number) {
            std::set<Group>& groups = result[id].emplace_back();
            for (const LaneFunction& function : Lane(trace.index(), {id, number}).functions.subspan(1))
                groups.insert(definitions[function.id].group);
        }
    }
    return result;
}

} // namespace warpline
