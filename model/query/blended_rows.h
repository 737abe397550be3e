// Rows that are thinner than a pixel, so that many lanes share one line of a picture.
#pragma once

#include "model/query/timeline.h"

namespace warpline {

/// As queryRows(), but all lanes of a row have a say. A pixel shows the group that most of them are busy in, by the
/// function that has the majority there if one has, and is as busy as they are on average. Memory follows the
/// pixels, not the lanes.
std::vector<RowPicture> queryBlendedRows(const Trace& trace, const RowsQuery& query, const std::stop_token& stop = {});

} // namespace warpline
