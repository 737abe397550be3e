// The overview by the groups that the user sees.
#pragma once

#include "model/query/trace.h"

namespace warpline {

/// For each of `width` equal slices of the whole run, how many lanes were in each of Definitions::groups on average.
/// The index knows only the built-in groups, so this is a scan once the user has moved a function.
std::vector<std::vector<float>> queryShownOverview(const Trace& trace, int width, const std::stop_token& stop = {});

} // namespace warpline
