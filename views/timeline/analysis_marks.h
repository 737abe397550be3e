// Waiting and the critical path, laid over a timeline's rows. The cost follows the pixels.
#pragma once

#include "views/core/theme.h"
#include "views/timeline/timeline_view.h"

class QPainter;

namespace warpline {

struct AnalysisMarks {
    QList<QRectF> waiting;
    QList<QLineF> path;
    QList<QLineF> jumps;
    QStringList notes;
};

/// The results that the layers ask for. The first call for a trace scans it.
TimelineAnalyses queryTimelineAnalyses(const Trace& trace, const TimelineLayers& layers, const std::stop_token& stop);

AnalysisMarks placeAnalysisMarks(const Trace& trace, const TimelineView& view, const std::stop_token& stop);

void paintWaiting(QPainter& painter, const AnalysisMarks& marks);
void paintCriticalPath(QPainter& painter, const AnalysisMarks& marks, double rowHeight);

} // namespace warpline
