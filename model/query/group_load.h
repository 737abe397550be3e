// How many lanes are in each group over time: the exclusive time of its calls in a slice, over the slice's length.
//
// It is exact. A dense lane costs a checkpoint and a short replay for each slice; a sparse one, or any under a filter
// on durations, costs its records.
#pragma once

#include "model/query/instances.h"
#include "model/query/query_progress.h"
#include "model/query/scope.h"
#include "model/query/time_slices.h"

namespace warpline {

/// For each of `groups`, which are those of Function::shownGroup(), the load of the filter's lanes in each slice.
std::vector<std::vector<double>> queryGroupLoad(const Trace& trace, const TimeSlices& slices, const Filter& filter,
                                                const std::vector<Group>& groups, const std::stop_token& stop = {});

struct RowLoadsQuery {
    TimeSlices slices;
    Filter filter; ///< Its ranks are not looked at.
    std::vector<Group> groups;
    std::vector<std::vector<LaneId>> rows;
};

/// Only the groups that have any.
struct RowLoad {
    std::vector<Group> groups;
    std::vector<std::vector<double>> loads;
};

/// The same for each row.
std::vector<RowLoad> queryRowLoads(const Trace& trace, const RowLoadsQuery& query, const std::stop_token& stop = {});

/// The calls that make up a group's load in the scope: those that are innermost for some of it.
Instances queryCallsInGroup(const Trace& trace, Group group, const Scope& scope, const std::stop_token& stop = {});

} // namespace warpline
