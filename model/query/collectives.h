// Collective operations. Each member's part belongs to the window in which it starts.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

namespace warpline {

struct CollectiveStatistics {
    StringId operation = StringId::None; ///< Lower case, without a prefix: "allreduce".
    CommunicatorId communicator = CommunicatorId::None;
    std::uint64_t count = 0; ///< An instance counts once, however many members it has.
    std::uint64_t bytes = 0; ///< Sent, over all members.
    Nanoseconds total{}; ///< Over all members.
};

/// By total time, longest first.
std::vector<CollectiveStatistics> queryCollectives(const Trace& trace, const Scope& scope,
                                                   const std::stop_token& stop = {});

} // namespace warpline
