// What the selection marks in the timeline: itself, its launches, a collective's members and a range's projections.
#pragma once

#include "model/query/launched_work.h"
#include "model/query/participants.h"
#include "views/core/view_state.h"
#include "views/timeline/timeline_view.h"

class QPainter;

namespace warpline {

void paintTimelineSelection(QPainter& painter, const Scene& scene, const TimelineView& view,
                            const Selection& selection);

inline constexpr std::size_t mostOutlinedOperations = 10'000;

/// Outlines the operations, those that touch as one, and ties them to their launches if they are few.
void paintLaunchedWork(QPainter& painter, const Scene& scene, const TimelineView& view, const LaunchedWork& work);

/// Outlines each member's calls, and ties the members together where their parts start.
void paintParticipants(QPainter& painter, const Scene& scene, const TimelineView& view,
                       const CollectiveInstance& instance);

/// "allreduce of 64 ranks on world, Rank 5 last by 1.20 ms".
QString describeInstance(const Definitions& definitions, const CollectiveInstance& instance);

} // namespace warpline
