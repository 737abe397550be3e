// Between time and pixels, and the arithmetic of zooming. Times are subtracted and clipped as integers first, so
// nothing loses precision or overflows at any zoom.
#pragma once

#include "model/trace/ids.h"

#include <vector>

namespace warpline {

struct TimeAxis {
    TimeRange range;
    double left = 0;
    double width = 1;

    /// Times outside the range land on its edges.
    double x(Nanoseconds time) const;

    /// Positions outside the axis give its ends.
    Nanoseconds timeAt(double position) const;

    /// How much time `pixels` cover.
    Nanoseconds span(double pixels) const;

    /// The smallest of 1, 2, 5, 10, 20, ... ns that covers at least `pixels`.
    Nanoseconds step(double pixels) const;

    /// The multiples of `interval` inside the range.
    std::vector<Nanoseconds> ticks(Nanoseconds interval) const;
};

/// The smallest of 1, 2, 5, 10, 20, ... that is at least `least`.
std::int64_t roundStep(double least);

/// The zoom stops here.
inline constexpr Nanoseconds shortestRange{10};

/// Moves `range` inside `whole`, keeping its length where it can.
TimeRange clampRange(TimeRange range, TimeRange whole);

/// `range` with `factor` times its length, inside `whole`. `anchor` stays under the same pixel.
TimeRange zoomRange(TimeRange range, Nanoseconds anchor, double factor, TimeRange whole);

inline TimeRange shiftRange(TimeRange range, Nanoseconds by)
{
    return {range.from + by, range.to + by};
}

} // namespace warpline
