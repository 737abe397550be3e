// Figures as people read them: three significant digits and a unit, whatever the locale.
#pragma once

#include "model/trace/ids.h"
#include "model/trace/operations.h"

#include <string>

namespace warpline {

/// "350 ns", "788 µs", "3.76 ms", "12.5 s".
std::string formatDuration(double nanoseconds);
std::string formatDuration(Nanoseconds duration);

/// A point in time with the digits that tell steps of `resolution` apart: "5.311 455 s".
std::string formatInstant(Nanoseconds time, Nanoseconds resolution = Nanoseconds{1});

/// "0 B", "8.19 kB", "31.9 MB".
std::string formatBytes(double bytes);

/// "1,248".
std::string formatCount(std::uint64_t count);

/// "1 rank", "1,248 ranks".
std::string formatCount(std::uint64_t count, std::string_view noun);

/// "950", "41.2 M".
std::string formatMagnitude(double value);

/// "8x4x1", or nothing if unknown.
std::string formatExtent(const Extent& extent);

} // namespace warpline
