// What some threads or streams work on, apart from communicating. For the detector of late ranks.
#pragma once

#include "model/index/lane.h"
#include "model/query/trace.h"

#include <map>

namespace warpline::lateness {

/// Exclusive nanoseconds by function, without communication. None is the time of a thread outside all calls.
using WorkProfile = std::map<FunctionId, double>;

WorkProfile workProfile(const Trace& trace, const std::vector<LocationId>& locations, TimeRange range);

/// The nanoseconds of `range` that lie between the first and last records of a lane that has any.
double recordedTime(const Lane& lane, TimeRange range);

} // namespace warpline::lateness
