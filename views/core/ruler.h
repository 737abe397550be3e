// The time ruler: one origin, offsets from it, and the markers that came with the trace.
#pragma once

#include "views/core/theme.h"
#include "views/core/time_axis.h"

class QPainter;

namespace warpline {

int rulerHeight(const Scene& scene);

/// Where the ruler has its labels, and the charts below it their grid lines.
std::vector<Nanoseconds> rulerTicks(const Scene& scene, const TimeAxis& axis);

/// The label of each tick: "5.300 s", "+5 ms", "+10 ms".
QStringList rulerLabels(const Scene& scene, const TimeAxis& axis);

void paintRuler(QPainter& painter, const Scene& scene, const TimeAxis& axis, int top);

/// The marker nearest to `x`, if one is there.
const Marker* markerAt(const Scene& scene, const TimeAxis& axis, double x);

} // namespace warpline
