// The names on the boxes of a frame.
#pragma once

#include "views/core/theme.h"
#include "views/timeline/frame.h"

class QPainter;

namespace warpline {

void paintCallLabels(QPainter& painter, const Scene& scene, const TimelineFrame& frame);

} // namespace warpline
