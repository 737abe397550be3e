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

class LoadMeter {
public:
    /// `groups` are those of Function::shownGroup(). The filter's ranks are not looked at.
    LoadMeter(Trace trace, TimeSlices slices, const Filter& filter, const std::vector<Group>& groups);

    /// For each group, the load in each slice. It advances `progress` by one for each lane.
    std::vector<std::vector<double>> measure(const std::vector<LaneId>& lanes, const QueryProgress& progress) const;

private:
    Trace m_trace;
    TimeSlices m_slices;
    Bounds<Nanoseconds> m_duration;
    std::size_t m_groups;
    std::vector<std::uint32_t> m_slots; ///< For each function, its group's place plus one. Zero if it does not count.
};

/// LoadMeter::measure() of all lanes that the filter keeps.
std::vector<std::vector<double>> queryGroupLoad(const Trace& trace, const TimeSlices& slices, const Filter& filter,
                                                const std::vector<Group>& groups, const std::stop_token& stop = {});

/// The calls that make up a group's load in the scope: those that are innermost for some of it.
Instances queryCallsInGroup(const Trace& trace, Group group, const Scope& scope, const std::stop_token& stop = {});

} // namespace warpline
