// Measuring between two places in a chart with a time axis. Both ends snap to the calls near them.
#pragma once

#include "model/query/picks.h"
#include "views/core/view_state.h"

namespace warpline {

/// Calls `show` with the span as the pointer has it, and again once its ends have snapped.
inline void measureBetween(ViewState& state, Job& job, const TimeSnap& from, const TimeSnap& to,
                           const std::function<void(TimeRange)>& show)
{
    const auto between = [](Nanoseconds one, Nanoseconds other) {
        return TimeRange{std::min(one, other), std::max(one, other)};
    };
    show(between(from.time, to.time));
    state.lookUp(
        job, [=](const Trace& trace) { return between(querySnappedTime(trace, from), querySnappedTime(trace, to)); },
        show);
}

} // namespace warpline
