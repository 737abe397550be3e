#include "model/report/units.h"

#include <fmt/format.h>

#include <cmath>
#include <span>

namespace warpline {
namespace {

constexpr std::array<std::string_view, 4> timeUnitSuffixes{" ns", " µs", " ms", " s"};

/// Three significant digits in the first of `suffixes`, each a thousand times the last, that keeps them below 1000.
/// A whole number of the first unit gets no decimals.
std::string withScaledUnit(double value, std::span<const std::string_view> suffixes)
{
    std::size_t unit = 0;
    for (; std::abs(value) >= 999.5 && unit + 1 < suffixes.size(); ++unit)
        value /= 1000;
    const double size = std::abs(value);
    const bool whole = unit == 0 && value == std::round(value);
    const int decimals = whole || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
    return fmt::format("{:.{}f}{}", value, decimals, suffixes[unit]);
}

} // namespace

std::string formatDuration(double nanoseconds)
{
    return withScaledUnit(nanoseconds, timeUnitSuffixes);
}

std::string formatDuration(Nanoseconds duration)
{
    return formatDuration(static_cast<double>(duration.count()));
}

std::string formatInstant(Nanoseconds time, Nanoseconds resolution)
{
    const auto bits = static_cast<std::uint64_t>(time.count());
    const std::uint64_t size = time.count() < 0 ? 0 - bits : bits;
    const auto step = static_cast<std::uint64_t>(std::max<std::int64_t>(resolution.count(), 1));

    std::size_t unit = 0;
    std::uint64_t place = 1;
    for (; std::max(size, step) / place >= 1000 && unit + 1 < timeUnitSuffixes.size(); ++unit)
        place *= 1000;

    std::string text = fmt::format("{}{}", time.count() < 0 ? "-" : "", size / place);
    for (int decimal = 0; place > step; ++decimal) {
        if (decimal % 3 == 0)
            text += decimal == 0 ? '.' : ' ';
        place /= 10;
        text += static_cast<char>('0' + size / place % 10);
    }
    return text.append(timeUnitSuffixes[unit]);
}

std::string formatBytes(double bytes)
{
    constexpr std::array<std::string_view, 7> suffixes{" B", " kB", " MB", " GB", " TB", " PB", " EB"};
    return withScaledUnit(bytes, suffixes);
}

std::string formatCount(std::uint64_t count)
{
    return fmt::format("{}", fmt::group_digits(count));
}

std::string formatCount(std::uint64_t count, std::string_view noun)
{
    if (count == 1)
        return fmt::format("1 {}", noun);
    if (noun.ends_with('y') && !noun.ends_with("ay") && !noun.ends_with("ey"))
        return fmt::format("{} {}ies", formatCount(count), noun.substr(0, noun.size() - 1));
    return fmt::format("{} {}{}", formatCount(count), noun, noun.ends_with('s') || noun.ends_with("ch") ? "es" : "s");
}

std::string formatMagnitude(double value)
{
    constexpr std::array<std::string_view, 7> suffixes{"", " k", " M", " G", " T", " P", " E"};
    return std::abs(value) < 1 ? fmt::format("{:.3g}", value) : withScaledUnit(value, suffixes);
}

std::string formatExtent(const Extent& extent)
{
    return extent == Extent{} ? std::string() : fmt::format("{}x{}x{}", extent[0], extent[1], extent[2]);
}

} // namespace warpline
