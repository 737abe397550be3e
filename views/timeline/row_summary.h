// What a folded row shows: how many of its threads and streams are in each group, stacked, over time.
#pragma once

#include "views/core/theme.h"
#include "views/timeline/timeline_view.h"

class QPainter;

namespace warpline {

struct TimelineFrame;

struct RowSummary {
    const Row* row = nullptr;
    Band band;
    std::vector<Group> groups; ///< From the bottom; only those that occur.
    std::vector<std::vector<double>> loads; ///< For each group and each slice of the range, the lanes in it on average.

    /// The full height stands for so many lanes, or for all that are busy where those are more.
    double threads = 1;
};

/// Each comes with its row and band.
void fillRowSummaries(std::vector<RowSummary>& summaries, const Trace& trace, const TimelineView& view,
                      const std::stop_token& stop);

void paintRowSummaries(QPainter& painter, const Scene& scene, const TimelineFrame& frame);

/// The group whose colour is at `point`.
std::optional<Group> summaryGroupAt(const TimelineFrame& frame, QPointF point);

/// The figures under `point`, for a tooltip.
QStringList describeSummaryAt(const Definitions& definitions, const TimelineFrame& frame, QPointF point);

} // namespace warpline
