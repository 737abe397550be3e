// What the rows need from queries that are too slow for each frame.
#pragma once

#include "model/query/lane_groups.h"
#include "model/query/projected_ranges.h"
#include "views/timeline/timeline_options.h"

namespace warpline {

struct RowFacts {
    std::vector<Nanoseconds> times; ///< By rank. Empty unless the rows are sorted by time.
    QString timesOf; ///< The group or function.
    std::shared_ptr<const Projections> projections;
    std::vector<ProcessId> projectedRanks; ///< The filter's, for which `projections` hold.
    CounterList counters; ///< Null if the trace defines none.
    std::shared_ptr<const LaneGroups> laneGroups; ///< Null if no location has several lanes.
};

/// Whether `facts` still lack any that depend on the trace alone.
bool lacksTraceFacts(const RowFacts& facts, const Definitions& definitions);

bool needsSortTimes(const RowOptions& options);

/// What does not follow the range is taken from `earlier`, if it still holds.
RowFacts queryRowFacts(const Trace& trace, const Scope& scope, const RowOptions& options, const RowFacts& earlier,
                       const std::stop_token& stop);

} // namespace warpline
