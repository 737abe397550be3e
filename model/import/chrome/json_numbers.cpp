#include "model/import/chrome/json_numbers.h"

#include <algorithm>
#include <limits>

namespace warpline::chrome {
namespace {

std::string_view takeDigits(std::string_view& text)
{
    std::size_t count = 0;
    while (count < text.size() && isDigit(text[count]))
        ++count;
    const std::string_view digits(text.data(), count);
    text.remove_prefix(count);
    return digits;
}

bool takeMark(std::string_view& text, char mark)
{
    const bool found = text.starts_with(mark);
    text.remove_prefix(found ? 1 : 0);
    return found;
}

/// Whether it was a minus.
bool takeSign(std::string_view& text)
{
    return !takeMark(text, '+') && takeMark(text, '-');
}

/// The usual form: up to 16 digits and up to three decimals, which cannot overflow 64 unsigned bits.
std::optional<std::uint64_t> plainNanoseconds(std::string_view text)
{
    std::uint64_t value = 0;
    std::size_t at = 0;
    for (; at < text.size() && isDigit(text[at]); ++at)
        value = value * 10 + (text[at] - '0');
    if (at == 0 || at > 16 || (at < text.size() && (text[at] != '.' || text.size() > at + 4)))
        return std::nullopt;
    for (std::size_t decimal = at + 1; decimal <= at + 3; ++decimal) {
        const char digit = decimal < text.size() ? text[decimal] : '0';
        if (!isDigit(digit))
            return std::nullopt;
        value = value * 10 + (digit - '0');
    }
    return value;
}

std::optional<std::uint64_t> generalNanoseconds(std::string_view text)
{
    const std::string_view whole = takeDigits(text);
    const std::string_view fraction = takeMark(text, '.') ? takeDigits(text) : std::string_view();
    std::int64_t exponent = 0;
    if (takeMark(text, 'e') || takeMark(text, 'E')) {
        const bool negative = takeSign(text);
        const std::string_view digits = takeDigits(text);
        if (digits.empty())
            return std::nullopt;
        for (const char digit : digits)
            exponent = std::min<std::int64_t>(exponent * 10 + (digit - '0'), 1'000'000'000);
        exponent = negative ? -exponent : exponent;
    }
    const std::int64_t count = std::ssize(whole) + std::ssize(fraction);
    if (!text.empty() || count == 0)
        return std::nullopt;

    const auto digitAt = [&](std::int64_t at) {
        if (at < 0 || at >= count)
            return 0;
        return (at < std::ssize(whole) ? whole[at] : fraction[at - whole.size()]) - '0';
    };
    const std::int64_t point = std::ssize(whole) + exponent + 3;
    std::uint64_t value = 0;
    for (std::int64_t at = 0; at < point && (at < count || value != 0); ++at) {
        if (value > std::numeric_limits<std::int64_t>::max() / 10)
            return std::nullopt;
        value = value * 10 + digitAt(at);
    }
    return value + (digitAt(point) >= 5 ? 1 : 0);
}

} // namespace

bool isJsonWord(std::string_view text)
{
    if (text.starts_with('t') || text.starts_with('f') || text.starts_with('n'))
        return text == "true" || text == "false" || text == "null";
    takeMark(text, '-');
    const std::string_view whole = takeDigits(text);
    if (whole.empty() || (whole.size() > 1 && whole[0] == '0') || (takeMark(text, '.') && takeDigits(text).empty()))
        return false;
    if (takeMark(text, 'e') || takeMark(text, 'E')) {
        takeSign(text);
        return !takeDigits(text).empty() && text.empty();
    }
    return text.empty();
}

std::optional<std::int64_t> exactNanoseconds(std::string_view microseconds)
{
    const bool negative = takeSign(microseconds);
    std::optional<std::uint64_t> value = plainNanoseconds(microseconds);
    if (!value)
        value = generalNanoseconds(microseconds);
    if (!value || *value > std::uint64_t(std::numeric_limits<std::int64_t>::max()))
        return std::nullopt;
    return negative ? -std::int64_t(*value) : std::int64_t(*value);
}

} // namespace warpline::chrome
