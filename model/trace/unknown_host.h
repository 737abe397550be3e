#pragma once

#include <string_view>

namespace warpline {

/// Names the node of the ranks whose trace does not say where they ran.
inline constexpr std::string_view unknownHost = "Unknown host";

} // namespace warpline
