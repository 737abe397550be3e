// What lies under the pointer. Positions count from the plot's corner.
#pragma once

#include "model/query/picks.h"
#include "views/timeline/frame.h"

namespace warpline {

/// A call or a message, or neither.
struct Pick {
    std::optional<Call> call;
    std::optional<Message> message;
    std::optional<ProjectedRange> projection; ///< If that is what leads to the call.
};

/// The queries that find it, to be run on any thread. `frame` supplies the lines and colours that the user sees. It may
/// be older than `view`.
std::function<Pick(const Trace&)> pickAt(const Definitions& definitions, const TimelineView& view,
                                         const TimelineFrame& frame, QPointF point);

/// The time at `point`, and the edges nearby in the row there.
TimeSnap snapAt(const TimelineView& view, QPointF point);

} // namespace warpline
