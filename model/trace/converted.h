// What `warpline convert` leaves in a trace of either format. These are stored: add, but never rename.
#pragma once

#include <string_view>

namespace warpline::conversion {

/// The creator of a result. `origin` and the creator of the first source follow, if that had one.
inline constexpr std::string_view creator = "Warpline convert";
inline constexpr std::string_view origin = ", from ";

/// Facts of a call that a cut has clipped: the nanoseconds that it lost at either end.
inline constexpr std::string_view cutBefore = "Cut off before (ns)";
inline constexpr std::string_view cutAfter = "Cut off after (ns)";

} // namespace warpline::conversion
