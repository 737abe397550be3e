#include "views/core/time_axis.h"

#include <algorithm>
#include <cmath>

namespace warpline {

namespace {

/// Saturates where twice the result still fits.
Nanoseconds scaledTime(Nanoseconds time, double factor)
{
    constexpr double limit = 4e18;
    return Nanoseconds{std::llround(std::clamp(static_cast<double>(time.count()) * factor, -limit, limit))};
}

} // namespace

double TimeAxis::x(Nanoseconds time) const
{
    const Nanoseconds offset = std::clamp(time, range.from, range.to) - range.from;
    return left + width * static_cast<double>(offset.count()) / static_cast<double>(range.length().count());
}

Nanoseconds TimeAxis::timeAt(double position) const
{
    return range.from + std::clamp(span(position - left), Nanoseconds{0}, range.length());
}

Nanoseconds TimeAxis::span(double pixels) const
{
    return scaledTime(range.length(), pixels / width);
}

std::int64_t roundStep(double least)
{
    constexpr std::int64_t lastDecade = 1'000'000'000'000'000'000;
    for (std::int64_t decade = 1; decade < lastDecade; decade *= 10) {
        for (const std::int64_t candidate : {decade, 2 * decade, 5 * decade}) {
            if (static_cast<double>(candidate) >= least)
                return candidate;
        }
    }
    return lastDecade;
}

Nanoseconds TimeAxis::step(double pixels) const
{
    return Nanoseconds{roundStep(static_cast<double>(range.length().count()) * pixels / width)};
}

std::vector<Nanoseconds> TimeAxis::ticks(Nanoseconds interval) const
{
    std::vector<Nanoseconds> result;
    const Nanoseconds first = (interval - range.from % interval) % interval;
    if (first < range.length()) {
        const std::int64_t last = (range.length() - first - Nanoseconds{1}) / interval;
        for (std::int64_t i = 0; i <= last; ++i)
            result.push_back(range.from + first + i * interval);
    }
    return result;
}

TimeRange clampRange(TimeRange range, TimeRange whole)
{
    const Nanoseconds length = std::min(std::max(range.length(), shortestRange), whole.length());
    const Nanoseconds from
        = std::clamp(range.from - std::max(length - range.length(), Nanoseconds{0}) / 2, whole.from, whole.to - length);
    return {from, from + length};
}

TimeRange zoomRange(TimeRange range, Nanoseconds anchor, double factor, TimeRange whole)
{
    Nanoseconds length = scaledTime(range.length(), factor);
    // A touchpad's small steps would otherwise round to nothing at the deepest zoom.
    if (length == range.length() && factor > 1)
        ++length;
    length = std::min(std::max(length, shortestRange), whole.length());
    const double share
        = static_cast<double>((anchor - range.from).count()) / static_cast<double>(range.length().count());
    const Nanoseconds from = std::clamp(anchor - scaledTime(length, share), whole.from, whole.to - length);
    return {from, from + length};
}

} // namespace warpline
