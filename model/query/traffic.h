// Messages by sender and receiver, summed into a grid. Memory follows the grid, not the pairs of ranks.
#pragma once

#include "model/query/instances.h"
#include "model/query/scope.h"

namespace warpline {

struct Traffic {
    std::uint64_t count = 0; ///< Sent, matched or not.
    std::uint64_t bytes = 0;

    /// Of those that have a time: they are matched, and not received before they are sent.
    std::uint64_t timed = 0;
    std::uint64_t timedBytes = 0;
    Nanoseconds time{};

    bool operator==(const Traffic&) const = default;
};

/// Sorts ranks into bins.
struct RankBins {
    static constexpr std::uint32_t outside = UINT32_MAX;

    std::uint32_t binOf(ProcessId rank) const { return indexOf(rank) < bins.size() ? bins[indexOf(rank)] : outside; }

    std::vector<std::uint32_t> bins; ///< For each rank.
    std::uint32_t count = 0;
};

/// A row for each bin of senders, one after the other.
std::vector<Traffic> queryTraffic(const Trace& trace, const Scope& scope, const RankBins& senders,
                                  const RankBins& receivers, const std::stop_token& stop = {});

/// The messages behind one cell.
Instances queryTrafficInstances(const Trace& trace, const Scope& scope, const RankBins& senders,
                                const RankBins& receivers, std::size_t cell, const std::stop_token& stop = {});

} // namespace warpline
