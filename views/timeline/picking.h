// What lies under the pointer. Positions count from the plot's corner.
#pragma once

#include "views/timeline/frame.h"

namespace warpline {

/// A call or a message, or neither.
struct Pick {
    std::optional<Call> call;
    std::optional<MessageId> message;
    std::optional<ProjectedRange> projection; ///< If that is what leads to the call.
};

/// `frame` supplies the lines and colours that the user sees. It may be older than `view`.
Pick pickAt(const Trace& trace, const TimelineView& view, const TimelineFrame& frame, QPointF point);

/// The time at `point`, or the edge of a call nearby in the row there.
Nanoseconds snappedTime(const Trace& trace, const TimelineView& view, QPointF point);

} // namespace warpline
