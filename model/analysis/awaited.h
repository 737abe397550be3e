// What one call waited for: a late partner, or the GPU work behind a synchronisation or blocking copy.
#pragma once

#include "model/query/calls.h"

namespace warpline {

struct Awaited {
    TimeRange wait;
    Call cause;
    Nanoseconds causeTime{}; ///< The start of a partner, or the end of GPU work.
};

/// Empty if the call did not wait. It may scan the trace's messages, or a process's GPU work.
std::optional<Awaited> queryAwaited(const Trace& trace, const Call& call, const std::stop_token& stop = {});

} // namespace warpline
