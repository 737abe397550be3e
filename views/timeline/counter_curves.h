// A counter laid over the rows: its mean as a line, and from its minimum to its maximum as a shade.
#pragma once

#include "views/core/theme.h"
#include "views/timeline/timeline_view.h"

class QPainter;

namespace warpline {

struct TimelineFrame;

struct CounterCurve {
    const Row* row = nullptr;
    std::size_t sources = 0; ///< Of a folded row, the mean is that of its locations.
    std::vector<CounterPixel> pixels; ///< One for each logical pixel.
};

/// For the rows in sight that have the counter and are tall enough. A counter that was recorded beside a rank's
/// threads goes on the first of its rows.
std::vector<CounterCurve> queryCounterCurves(const Trace& trace, const TimelineView& view, const std::stop_token& stop);

void paintCounterCurves(QPainter& painter, const Scene& scene, const TimelineFrame& frame);

/// "PAPI_TOT_CYC from 0 to 2.40 G/s", or why there is no curve. Empty if none is asked for.
QString counterCurveNote(const TimelineFrame& frame);

/// The figures under `point`, for a tooltip.
QStringList describeCounterAt(const TimelineFrame& frame, QPointF point);

} // namespace warpline
