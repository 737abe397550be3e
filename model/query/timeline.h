// What timeline rows look like at a given width. The cost follows the pixels, not the events.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

#include <array>

namespace warpline {

struct RowsQuery {
    TimeRange range; ///< Pixel x covers range.from + range.length() * [x, x + 1) / width.
    int width = 0;
    std::vector<std::vector<LaneId>> rows; ///< Lanes that share a row are laid over each other; the busiest shows.
    Filter filter; ///< Calls that it leaves out count as idle, and then every record in range is scanned.
    bool coarse = false; ///< Lets dense stretches use cells twice as wide; for more than about 256 rows.
};

inline constexpr std::uint8_t fullyBusy = 15;

/// Neighbouring pixels in which the same function of the leading group took the most time. Idle pixels have no run.
/// Runs are also split where a wide stretch begins or ends, so two calls of one function stay apart.
struct Run {
    std::int32_t x = 0;
    std::int32_t width = 0;
    FunctionId function = FunctionId::None;
    std::uint8_t busy = 0; ///< The share of the time that was not idle, 1 to fullyBusy, rounded up.
    bool single = false; ///< One unbroken stretch of one call, rather than the winner among many.
};

/// A call narrower than its pixel, hidden there by a longer one. Given only where the row is sparse.
struct Mark {
    std::int32_t x = 0;
    FunctionId function = FunctionId::None;
};

struct RowPicture {
    std::vector<Run> runs; ///< Left to right, disjoint.
    std::vector<Mark> marks;
};

/// One picture for each row of the query.
std::vector<RowPicture> queryRows(const Trace& trace, const RowsQuery& query, const std::stop_token& stop = {});

/// How many lanes were in each group, on average, during one slice of time.
using GroupLoad = std::array<float, groupCount>;

/// The whole run, of all ranks, cut into `width` equal slices.
std::vector<GroupLoad> queryOverview(const Trace& trace, int width);

} // namespace warpline
