// The loops that see every byte of a file on one thread, and so work on 16 bytes at a time.
#pragma once

#include <cstdint>
#include <string_view>

namespace warpline::chrome {

inline constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";

inline bool isJsonSpace(char c)
{
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

/// The first place from `at` on that holds no white space, or the size of `text`.
inline std::size_t pastSpace(std::string_view text, std::size_t at = 0)
{
    while (at < text.size() && isJsonSpace(text[at]))
        ++at;
    return at;
}

std::uint64_t countNewlines(std::string_view text);

/// The length of a run of whole events at the start of `text`, told by quotes and brackets alone. It stops short of the
/// end of their array, of too deep nesting, and of a quote that seems out of place. It may be zero.
std::size_t lengthOfWholeEvents(std::string_view text);

} // namespace warpline::chrome
