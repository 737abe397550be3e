// What each rank of a server works out for its share of the processes, where that is not the query itself. Each is
// defined beside the query that adds the answers up.
#pragma once

#include "model/query/forwarding.h"
#include "model/query/functions.h"
#include "model/query/messages.h"
#include "model/query/time_slices.h"
#include "model/query/timeline.h"

namespace warpline {

/// In no order, with several rows for a function, and whatever the filter says of it.
std::vector<FunctionStatistics> functionsOfShare(const Trace& trace, const Scope& scope, const std::stop_token& stop);

/// For each group, the time that the lanes spend inside at least one of its kept calls.
std::vector<Nanoseconds> groupTimesOfShare(const Trace& trace, const Scope& scope, const std::vector<bool>& kept,
                                           const std::stop_token& stop);

/// A row belongs to the share of its first lane. The others stay empty.
std::vector<RowPicture> blendedRowsOfShare(const Trace& trace, const RowsQuery& query, const std::stop_token& stop);

MessageLines messageLinesOfShare(const Trace& trace, const LinesQuery& query, std::optional<std::uint64_t> totalOfAll,
                                 const std::stop_token& stop);

/// For each group and slice, nanoseconds.
std::vector<std::vector<double>> sliceTimesOfShare(const Trace& trace, const TimeSlices& slices, const Filter& filter,
                                                   const std::vector<Group>& groups, const std::stop_token& stop);

/// For each rank that calls MPI, its time outside it.
std::vector<Nanoseconds> usefulTimesOfShare(const Trace& trace, const Scope& scope, const std::stop_token& stop);

} // namespace warpline
