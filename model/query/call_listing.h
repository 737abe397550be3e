// Lists the calls of some functions on some lanes. For the queries' own use.
#pragma once

#include "model/query/listing.h"
#include "model/query/scope.h"

#include <stop_token>

namespace warpline {

class Index;

/// `wanted` is by function. Of the scope's filter, only the bounds on durations are looked at. A scan.
Listing listCallsOnLanes(const Index& index, const std::vector<LaneId>& lanes, const std::vector<bool>& wanted,
                         const Scope& scope, const std::stop_token& stop);

} // namespace warpline
