// What a JSON trace may hold. docs/json-syntax.md states the same figures.
#pragma once

#include <cstdint>

namespace warpline::chrome {

inline constexpr int nestingLimit = 512; ///< Levels within one event or other member.
inline constexpr std::uint64_t eventBytesLimit = 64 << 20;
inline constexpr std::uint64_t memberBytesLimit = 512 << 20;

/// Gzip may unpack to the allowance plus this many times the bytes read. Deflate itself reaches about 1030.
inline constexpr std::uint64_t unpackRatioLimit = 400;
inline constexpr std::uint64_t unpackAllowance = 256 << 20;

} // namespace warpline::chrome
