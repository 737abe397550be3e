// The radar chart: one quantity as a heat map, with a row for each location and a colour scale under it.
#pragma once

#include "views/time_charts/time_picture.h"

namespace warpline {

TimePicturePointer makeRadarPicture(const Scene& scene, const TimeView& view, const ChartOptions& options,
                                    const std::stop_token& stop);

} // namespace warpline
