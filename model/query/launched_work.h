// The kernels and copies that were launched anywhere inside a call or a range. The cost follows their number.
#pragma once

#include "model/query/gpu.h"

namespace warpline {

struct LaunchedWork {
    std::vector<Operation> first; ///< In the order of their launches, up to the limit.
    std::uint64_t count = 0;
    Nanoseconds total{}; ///< Their durations, added up.
};

/// Launches count if they are on the call's own thread; for a range that belongs to no thread, on any of its process.
LaunchedWork queryLaunchedWork(const Trace& trace, CallId id, std::size_t limit, const std::stop_token& stop = {});

} // namespace warpline
