// How long a rank is inside MPI. For the analyses' own use.
#pragma once

#include "model/index/index.h"
#include "model/query/query_progress.h"

namespace warpline {

/// The lanes of a rank's threads that call MPI at any time in the trace.
std::vector<LaneId> lanesCallingMpi(const Index& index, ProcessId rank);

/// The part of `range` in which any of the lanes has an MPI call open. Adds recordsIn() to the progress.
Nanoseconds timeInMpi(const Index& index, const std::vector<LaneId>& lanes, TimeRange range,
                      const QueryProgress& progress);

} // namespace warpline
