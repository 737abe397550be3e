// What the first and last calls of each lane say about start-up and wind-down. For querySteadyState()'s own use.
#pragma once

#include "model/query/trace.h"

#include <algorithm>
#include <optional>

namespace warpline::phases {

/// One function on one lane. Where a call lies beyond the ends that are read, its time is a bound.
struct Use {
    std::uint64_t calls = 0;
    Nanoseconds inclusive{};
    std::optional<TimeRange> first;
    Nanoseconds lastEnd{};

    Nanoseconds afterFirst() const { return std::max(inclusive - first->length(), Nanoseconds{}); }
    bool startsSlowly() const { return calls < 2 || first->length() / 10 > afterFirst() / std::int64_t(calls - 1); }
};

struct LaneEnds {
    std::vector<Use> repeated;
    std::vector<TimeRange> setUp;
    std::vector<TimeRange> stalls; ///< Runtime calls that are far longer than usual.
    std::vector<Nanoseconds> teardown;
    Nanoseconds jobStarted{};
    std::optional<Nanoseconds> jobEnding;
    std::optional<TimeRange> gpuWork;
    Nanoseconds gpuBusy{};
};

/// One for each lane of the trace.
std::vector<LaneEnds> readLaneEnds(const Trace& trace, const std::stop_token& stop);

} // namespace warpline::phases
