// A quantity over time, on one location or on several together.
#pragma once

#include "model/query/quantity.h"
#include "model/query/scope.h"
#include "model/query/time_slices.h"

namespace warpline {

/// Those of the filter's ranks that have its counters, or that call into its groups. In an expression, a counter that
/// is recorded once for a whole process goes with any other of that process.
std::vector<LocationId> quantityLocations(const Trace& trace, const Quantity& quantity, const Filter& filter);

enum class Combination : std::uint8_t {
    Mean, ///< With the least minimum and the greatest maximum.
    Sum, ///< Of the means. The extremes of a sum are not known, and are given as that.
};

struct QuantityQuery {
    Quantity quantity;
    TimeSlices slices;
    Filter filter; ///< For shares. No filter on calls applies to a counter.
    std::vector<std::vector<LocationId>>
        rows; ///< From quantityLocations(). Each slice combines those that have a value.
    Combination combination = Combination::Mean;
};

/// For each row, a pixel for each slice. An expression is worked out from the slice's means, so a ratio of two rates is
/// the ratio of the two increases. Where it divides by zero or an input is unknown, it has no value.
std::vector<std::vector<CounterPixel>> queryQuantity(const Trace& trace, const QuantityQuery& query,
                                                     const std::stop_token& stop = {});

} // namespace warpline
