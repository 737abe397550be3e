// When one location sends, receives and takes part in collectives.
#pragma once

#include "model/query/instances.h"
#include "model/query/messages.h"
#include "model/query/time_slices.h"

namespace warpline {

enum class MessageSide : std::uint8_t { Send, Receive };

struct TrafficSlice {
    std::uint64_t sends = 0;
    std::uint64_t receives = 0; ///< One that matches no send counts only while no filter is set.
    StringId collective = StringId::None; ///< The operation of one that overlaps the slice.
    std::optional<CallId> collectiveCall;
};

/// Whether it has a message or a collective anywhere in the trace.
bool hasTraffic(const Trace& trace, LocationId location);

/// The filter's ranks apply to the peers. Without a filter, the cost of the messages follows the slices.
std::vector<TrafficSlice> queryLocationTraffic(const Trace& trace, LocationId location, const TimeSlices& slices,
                                               const Filter& filter, const std::stop_token& stop = {});

/// The messages that have this end on the location and in the scope's range, by the time of that end.
Instances queryMessagesAt(const Trace& trace, LocationId location, MessageSide side, const Scope& scope,
                          const std::stop_token& stop = {});

} // namespace warpline
