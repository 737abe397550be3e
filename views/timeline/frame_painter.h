// Paints a frame's plot, for the screen and for export alike. It may run on any thread.
#pragma once

#include "views/core/theme.h"
#include "views/timeline/frame.h"

#include <QImage>

namespace warpline {

/// Grid, boxes, labels and lines, with the plot's corner at the painter's origin.
void paintFrame(QPainter& painter, const Scene& scene, const TimelineFrame& frame);

/// The same on its background, as an image of the view's size and scale.
QImage renderFrame(const Scene& scene, const TimelineFrame& frame);

/// Where lines are thinned: a strip that ends at `bottom` and is darker where more messages are sent.
void paintMessageDensity(QPainter& painter, const Scene& scene, const TimelineFrame& frame, double left, double bottom);

} // namespace warpline
