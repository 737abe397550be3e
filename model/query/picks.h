// What a pointer or a list points at. Each is one query, so that it costs a remote trace one round trip.
#pragma once

#include "model/query/calls.h"
#include "model/query/instances.h"
#include "model/query/messages.h"

namespace warpline {

/// A place in a timeline's row, and what its pixel shows.
struct CallPick {
    std::vector<LaneId> lanes;
    Filter filter;
    Nanoseconds time{};
    Nanoseconds tolerance{}; ///< As for queryCallAt().
    std::optional<Group> shownGroup;
    FunctionId shownFunction = FunctionId::None; ///< Counts only without a group.
    std::vector<Nanoseconds> probes; ///< Times within the pixel, if that holds many calls.
};

/// A call that the filter keeps. Of several, the one that gave the pixel its colour.
std::optional<Call> queryPickedCall(const Trace& trace, const CallPick& pick);

struct TimeSnap {
    Nanoseconds time{};
    Nanoseconds tolerance{};
    std::vector<LaneId> lanes;
    std::vector<Nanoseconds> otherEdges;
};

/// The nearest start or end of a call, or other edge, if one is within the tolerance. Otherwise the time itself.
Nanoseconds querySnappedTime(const Trace& trace, const TimeSnap& snap);

std::vector<std::variant<Call, Message>> queryInstances(const Trace& trace, const std::vector<Instance>& instances,
                                                        const std::stop_token& stop = {});

} // namespace warpline
