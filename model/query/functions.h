// The function summary: exact for any window, at the cost of two short replays per lane.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

namespace warpline {

struct FunctionStatistics {
    FunctionId function = FunctionId::None;
    std::uint64_t calls = 0; ///< Those that overlap the window.
    Nanoseconds inclusive{}; ///< Clipped to the window; recursion counts once.
    Nanoseconds exclusive{};

    bool operator==(const FunctionStatistics&) const = default;
};

/// By exclusive time, longest first.
std::vector<FunctionStatistics> queryFunctions(const Trace& trace, const Scope& scope,
                                               const std::stop_token& stop = {});

} // namespace warpline
