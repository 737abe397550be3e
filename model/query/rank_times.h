// The time that each rank spends in some functions. It reads checkpoints, and scans only under a filter on durations.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

namespace warpline {

/// By rank: the sum over `functions` and over its lanes of what queryFunctions() gives. Zero for a rank that the
/// filter leaves out.
std::vector<Nanoseconds> queryRankTimes(const Trace& trace, const Scope& scope,
                                        const std::vector<FunctionId>& functions, bool inclusive,
                                        const std::stop_token& stop = {});

/// The time for which any of `functions` is on a lane's stack, over all lanes. A scan.
Nanoseconds queryTimeInside(const Trace& trace, const Scope& scope, const std::vector<FunctionId>& functions,
                            const std::stop_token& stop = {});

} // namespace warpline
