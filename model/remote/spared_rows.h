// A timeline's rows within the bytes that one frame may cost a slow link.
#pragma once

#include "model/query/timeline.h"

namespace warpline {

/// It leaves room under 300 kB for the request and the message lines.
inline constexpr std::size_t mostRowBytesOfAFrame = 220'000;

struct SparedRows {
    std::vector<RowPicture> pictures; ///< In the pixels that were asked for.
    int step = 1; ///< So many of those were taken together.
};

/// As queryBlendedRows(), but with wider pixels where the rows would not pack into `mostBytes`.
SparedRows querySparedRows(const Trace& trace, const RowsQuery& query, std::size_t mostBytes,
                           const std::stop_token& stop = {});

} // namespace warpline
