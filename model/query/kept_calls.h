// Stepping through calls and linking launches, among the calls that a filter keeps.
#pragma once

#include "model/query/gpu.h"

namespace warpline {

/// The call that a timeline draws next after this one in its lane, or last before it, at any depth. A scan.
std::optional<Call> queryNeighbourCall(const Trace& trace, CallId id, bool next, const Filter& filter,
                                       const std::stop_token& stop = {});

/// The links to operations on `streams` that start in the scope, if it keeps both the launch call and the operation.
/// None at all if there are more than `limit`.
std::vector<LaunchLink> queryKeptLaunchLinks(const Trace& trace, const std::vector<LocationId>& streams,
                                             const Scope& scope, std::size_t limit, const std::stop_token& stop = {});

} // namespace warpline
