// Paints the runs and marks of a frame. A run is solid up to its busy fraction and tinted above that.
#pragma once

#include "views/core/theme.h"
#include "views/timeline/frame.h"

class QPainter;

namespace warpline {

/// Into an image, this writes scanlines directly. Into SVG or PDF it draws rectangles, unless they are so many that
/// the file would choke its reader; then it embeds an image.
void paintBoxes(QPainter& painter, const Scene& scene, const TimelineFrame& frame);

} // namespace warpline
