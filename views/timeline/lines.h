// The lines of a frame: launch links and messages.
#pragma once

#include "views/core/theme.h"
#include "views/timeline/frame.h"

class QPainter;

namespace warpline {

void paintLines(QPainter& painter, const Scene& scene, const TimelineFrame& frame);

} // namespace warpline
