// Single calls: finding one, stepping to its neighbours, and all that is known about it.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

#include <optional>

namespace warpline {

/// A call, kernel or copy. A task that was suspended has one of these for each stretch that it ran.
struct Call {
    CallId id;
    FunctionId function = FunctionId::None;
    Nanoseconds start{};
    Nanoseconds end{};
    std::uint32_t depth = 0; ///< Zero for an outermost call.
    bool resumed = false; ///< It continues a call that began earlier.

    Nanoseconds duration() const { return end - start; }
    bool operator==(const Call&) const = default;
};

Call queryCall(const Trace& trace, CallId id);

/// The call under a pointer: the innermost one at `time`. A call within `tolerance` that is itself shorter than
/// `tolerance` is preferred if the row is sparse there, so that marks can be picked; so is a neighbour over nothing.
std::optional<Call> queryCallAt(const Trace& trace, LaneId lane, Nanoseconds time, Nanoseconds tolerance = {});

/// The start or end of a call that lies nearest to `time`, if one is within `tolerance`.
std::optional<Nanoseconds> queryNearestEdge(const Trace& trace, LaneId lane, Nanoseconds time, Nanoseconds tolerance);

/// The longest call of one of `functions` that overlaps the scope. A scan.
std::optional<Call> queryLongestCall(const Trace& trace, const std::vector<FunctionId>& functions, const Scope& scope,
                                     const std::stop_token& stop = {});

} // namespace warpline
