// A run of a CUDA graph that was traced as a whole, and not node by node, counts as one kernel.
#pragma once

#include <string_view>

namespace warpline {

/// Its name is this and the graph's number.
inline constexpr std::string_view wholeGraphPrefix = "CUDA graph ";

} // namespace warpline
