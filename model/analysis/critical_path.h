// The chain of work that decides when a window ends, across ranks, threads and streams.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

namespace warpline {

struct PathStretch {
    LaneId lane;
    TimeRange range;
};

/// In order of time and never overlapping, so a picture finds its part by bisection.
using CriticalPath = std::vector<PathStretch>;

/// Walks back from the last event in `range`. The path of the whole trace is kept for as long as the trace is open.
/// For the analyses' own use.
std::shared_ptr<const CriticalPath> queryCriticalPath(const Trace& trace, TimeRange range,
                                                      const std::stop_token& stop = {});

struct PathShare {
    FunctionId function = FunctionId::None;
    Nanoseconds onPath{};
    CallId longest; ///< The call that was on top for the longest stretch.
};

/// The largest first. The filter chooses which parts of the path are summed; it does not change the path.
std::vector<PathShare> queryCriticalPathShares(const Trace& trace, const Scope& scope,
                                               const std::stop_token& stop = {});

} // namespace warpline
