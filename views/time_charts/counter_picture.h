// The counters chart: a strip for each counter, with a line for the mean in a band from minimum to maximum.
#pragma once

#include "views/time_charts/quantity_options.h"
#include "views/time_charts/time_picture.h"

namespace warpline {

/// What a strip shows of a quantity. The name of a process stands for all of its locations.
QuantityTable stripContent(const Trace& trace, Quantity quantity, const Filter& filter, const ChartOptions& options);

TimePicturePointer makeCounterPicture(const Scene& scene, const TimeView& view, const ChartOptions& options,
                                      const std::stop_token& stop);

} // namespace warpline
