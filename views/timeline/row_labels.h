// The gutter: the column of row names at the left of timeline charts.
#pragma once

#include "views/core/theme.h"
#include "views/timeline/frame.h"

class QPainter;

namespace warpline {

/// The same for every chart of a trace, whatever is folded or filtered, so that their time axes line up.
int gutterWidth(const Scene& scene);

/// Paints to the left of the painter's origin, which is the plot's corner. A heading may run on into the plot, so paint
/// that first. Where rows are too thin for their names, it names every so many ranks.
void paintRowLabels(QPainter& painter, const Scene& scene, const TimelineView& view, int gutter);

} // namespace warpline
