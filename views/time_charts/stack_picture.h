// The call stack chart: a strip of one location's messages, and under it a row for each depth.
#pragma once

#include "views/time_charts/time_picture.h"

namespace warpline {

/// The location that the options name. While it follows the selection, one that the filter hides gives way to the
/// first.
std::optional<LocationId> stackLocation(const Definitions& definitions, const Filter& filter,
                                        const ChartOptions& options);

std::vector<LocationId> locationsWithCalls(const Definitions& definitions, const Filter& filter = {});

TimePicturePointer makeStackPicture(const Scene& scene, const TimeView& view, const ChartOptions& options,
                                    const std::stop_token& stop);

} // namespace warpline
