// The lines of a frame: markers, launch links and messages.
#pragma once

#include "views/core/theme.h"
#include "views/timeline/frame.h"

class QPainter;

namespace warpline {

/// A line through all rows for each marker, and a wash for one that spans a time.
void paintMarkerLines(QPainter& painter, const Scene& scene, const TimelineView& view);

void paintLines(QPainter& painter, const Scene& scene, const TimelineFrame& frame);

} // namespace warpline
