// The calls of all members in one instance of a collective. The first call scans all collectives.
#pragma once

#include "model/query/calls.h"

namespace warpline {

struct Participant {
    LocationId location = LocationId::None; ///< Where its part ended.
    Nanoseconds start{};
    Nanoseconds end{};
    std::optional<Call> call; ///< The call in which it ended: of a non-blocking one, the wait or test.
    std::optional<Call> startCall; ///< Only of a non-blocking one.
};

struct CollectiveInstance {
    StringId operation = StringId::None;
    CommunicatorId communicator = CommunicatorId::None;
    ProcessId root = ProcessId::None;
    std::vector<Participant> participants; ///< By rank.
};

inline constexpr std::size_t mostInstancesOfACall = 16;

/// The instances that this very call starts or ends, in order of start. A wait may end several.
std::vector<CollectiveInstance> queryParticipants(const Trace& trace, CallId id, const std::stop_token& stop = {});

} // namespace warpline
