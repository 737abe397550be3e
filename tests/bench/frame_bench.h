// What a whole frame of the timeline costs: queries and painting, 1,920 pixels wide.
#pragma once

#include "model/query/trace.h"
#include "views/timeline/timeline_options.h"

#include <string>

namespace warpline::bench {

/// Registers "frame/LABEL/rows:ROWS/zoom:Z" for zooms from the whole trace down to a millionth of it. The first `rows`
/// rows, or all if there are fewer, are fitted into 1,080 pixels. Needs a QGuiApplication.
void registerFrameBenchmarks(const std::string& label, const Trace& trace, int rows, const RowOptions& options = {});

} // namespace warpline::bench
