// What a folded row shows: how many of its threads and streams are in each group, stacked, over time.
#pragma once

#include "model/query/row_stacks.h"
#include "views/core/theme.h"
#include "views/timeline/timeline_view.h"

class QPainter;

namespace warpline {

struct TimelineFrame;

struct RowSummary {
    const Row* row = nullptr;
    Band band;
    RowStack stack;
};

/// Each comes with its row and band.
void fillRowSummaries(std::vector<RowSummary>& summaries, const Trace& trace, const TimelineView& view,
                      const std::stop_token& stop);

void paintRowSummaries(QPainter& painter, const Scene& scene, const TimelineFrame& frame);

/// The group whose colour is at `point`.
std::optional<Group> summaryGroupAt(const TimelineFrame& frame, QPointF point);

/// What a tooltip needs for the figures under `point`, if a folded row is there, and their text.
std::optional<RowLoadsQuery> summarySliceQuery(const Definitions& definitions, const TimelineFrame& frame,
                                               QPointF point);
QStringList describeSummarySlice(const Trace& trace, const RowLoadsQuery& query);

} // namespace warpline
