// NVTX ranges, and the constructs of OpenACC and Kokkos, projected onto streams: the span of the work that was launched
// inside each range. A scan of the host threads that have both ranges and launches, and 48 bytes for each span.
#pragma once

#include "model/query/timeline.h"

#include <map>
#include <span>

namespace warpline {

struct ProjectedRange {
    Nanoseconds start{}; ///< Of the first operation on this stream.
    Nanoseconds end{}; ///< Of the last to end.
    CallId host;
    FunctionId function = FunctionId::None;
    std::uint32_t operations = 0;
    Nanoseconds hostDuration{};

    bool operator==(const ProjectedRange&) const = default;
};

/// By start, and disjoint.
using ProjectedRow = std::vector<ProjectedRange>;

struct Projections {
    /// Outer ranges come first. Spans of one depth that overlap take further rows.
    std::map<LocationId, std::vector<ProjectedRow>> streams;
    bool complete = true; ///< False if the deepest were left out to keep within the limits.
};

inline constexpr std::size_t mostProjectedRows = 16;

/// Of the whole run. Empty `ranks` mean all, and they share `limit` spans equally.
Projections queryProjections(const Trace& trace, const std::vector<ProcessId>& ranks, const std::stop_token& stop = {},
                             std::size_t limit = 4'000'000);

/// Whether the filter keeps the range on the host. `kept` is its matchingFunctions().
bool keepsProjection(const ProjectedRange& span, const Filter& filter, const std::vector<bool>& kept);

/// The spans of `row` that touch `range`, its end included.
std::span<const ProjectedRange> projectionsIn(const ProjectedRow& row, TimeRange range);

/// The row as queryRows() would picture it.
RowPicture pictureProjections(const Trace& trace, const ProjectedRow& row, const Scope& scope, int width,
                              const std::vector<bool>& kept);

} // namespace warpline
