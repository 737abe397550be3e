// What the selection marks in the timeline: itself, its launches, a collective's members and a range's projections.
#pragma once

#include "model/analysis/awaited.h"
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

/// Outlines what a call in the lane `waiter` waited for, and ties the start of the wait to it.
void paintAwaited(QPainter& painter, const Scene& scene, const TimelineView& view, LaneId waiter,
                  const Awaited& awaited);

/// "waits 1.20 ms for MPI_Send on Rank 5 · Master thread".
QString describeAwaited(const Definitions& definitions, const Awaited& awaited);

/// "allreduce of 64 ranks on world, Rank 5 last by 1.20 ms".
QString describeInstance(const Definitions& definitions, const CollectiveInstance& instance);

} // namespace warpline
