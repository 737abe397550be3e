// One frame of the timeline: what the queries answer to a view.
#pragma once

#include "model/query/gpu.h"
#include "model/query/messages.h"
#include "model/query/timeline.h"
#include "views/timeline/analysis_marks.h"
#include "views/timeline/counter_curves.h"
#include "views/timeline/row_summary.h"

namespace warpline {

struct TimelineFrame {
    TimelineView view;
    std::vector<Band> bands;
    std::vector<RowPicture> pictures; ///< One for each band.
    int pixelStep = 1; ///< See SparedRows.
    std::vector<RowSummary> summaries; ///< Of the folded rows, which then have no picture.
    std::vector<CounterCurve> curves;
    MessageLines messages;
    std::vector<LaunchLink> launches;
    AnalysisMarks marks;

    bool thinned() const { return messages.lines.size() < messages.total; }

    /// "5.300 s + 30.0 ms · 18 messages", or "200 of 9,000 messages".
    QString note() const;

    /// Why there is nothing to see. Empty if there is something.
    QString emptyReason() const;
};

TimelineFrame queryFrame(const Trace& trace, const TimelineView& view, const std::stop_token& stop = {});

} // namespace warpline
