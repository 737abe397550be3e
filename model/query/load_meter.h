// Measures the loads of model/query/group_load.h on any lanes. For the queries' own use.
#pragma once

#include "model/query/query_progress.h"
#include "model/query/scope.h"
#include "model/query/time_slices.h"
#include "model/query/trace.h"

namespace warpline {

class LoadMeter {
public:
    /// `groups` are those of Function::shownGroup(). The filter's ranks are not looked at.
    LoadMeter(Trace trace, TimeSlices slices, const Filter& filter, const std::vector<Group>& groups);

    /// For each group, the load in each slice. It advances `progress` by one for each lane.
    std::vector<std::vector<double>> measure(const std::vector<LaneId>& lanes, const QueryProgress& progress) const;

    /// Its two steps: nanoseconds, whose sums are exact, and then loads.
    std::vector<std::vector<double>> timesOf(const std::vector<LaneId>& lanes, const QueryProgress& progress) const;
    static std::vector<std::vector<double>> loadsOf(std::vector<std::vector<double>> times, const TimeSlices& slices);

private:
    Trace m_trace;
    TimeSlices m_slices;
    Bounds<Nanoseconds> m_duration;
    std::size_t m_groups;
    std::vector<std::uint32_t> m_slots; ///< For each function, its group's place plus one. Zero if it does not count.
};

} // namespace warpline
