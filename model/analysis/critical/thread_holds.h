// The places where a thread may have been held up by a GPU or by another thread. One scan, and 32 bytes for each.
#pragma once

#include "model/index/lane.h"
#include "model/query/query_progress.h"

namespace warpline::critical {

enum class HoldKind : std::uint8_t {
    None,
    DeviceSync,
    OtherSync, ///< For a stream, an event or a queue, or a call such as cudaFree that may synchronise.
    Poll, ///< Waits only if the trace states for what.
    BlockingCopy,
    MaybeBlockingCopy, ///< An asynchronous copy blocks on pageable memory, and OpenCL's by an argument.
    Barrier, ///< Of OpenMP, from the last task that the thread ran in it.
    Pause, ///< A worker thread is in no call.
};

struct Hold {
    TimeRange range;
    std::uint64_t record = 0; ///< Enters the call; of a pause, the call that ends it.
    FunctionId function = FunctionId::None;
    HoldKind kind = HoldKind::None;
};

HoldKind holdKindOf(const Function& function);

/// By time, and never overlapping: of nested calls, the outermost. `kinds` is by function.
std::vector<Hold> findHolds(const Lane& lane, const std::vector<HoldKind>& kinds, bool withPauses,
                            const QueryProgress& progress);

} // namespace warpline::critical
