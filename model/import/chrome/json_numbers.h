// Numbers, read from their text so that no digit is lost.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warpline::chrome {

inline bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

/// Whether it is a number, `true`, `false` or `null` by the grammar of JSON.
bool isJsonWord(std::string_view text);

/// From decimal microseconds. Halves round away from zero. Nothing if it is no number or does not fit.
std::optional<std::int64_t> exactNanoseconds(std::string_view microseconds);

} // namespace warpline::chrome
