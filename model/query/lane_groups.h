// What the further lanes of locations hold. Reads only each lane's list of functions.
#pragma once

#include "model/query/trace.h"

#include <map>
#include <set>
#include <stop_token>

namespace warpline {

/// For each location with several lanes, the built-in groups on each of them.
using LaneGroups = std::map<LocationId, std::vector<std::set<Group>>>;

LaneGroups queryLaneGroups(const Trace& trace, const std::stop_token& stop = {});

} // namespace warpline
