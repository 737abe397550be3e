// Tells a run's start-up and wind-down from its steady state. docs/findings.md states the rules.
#pragma once

#include "model/query/trace.h"

namespace warpline {

/// The part of the whole trace after start-up and before wind-down. It is never empty.
/// Only the two ends of each lane are read, so the cost does not follow the length of the run.
TimeRange querySteadyState(const Trace& trace, const std::stop_token& stop = {});

} // namespace warpline
