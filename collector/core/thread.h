// One thread's journal and its stack of open calls.
#pragma once

#include "collector/core/journal_writer.h"
#include "collector/core/recorder.h"

namespace warpline::collector {

struct OpenCall {
    std::uintptr_t key; ///< What its leave will name: a function's address, or a region.
    journal::RegionId region; ///< None if it is not recorded.
    std::uint64_t start;
    std::uintptr_t stack; ///< For a function, the stack pointer and the code address of its entry.
    std::uintptr_t site;
};

/// Starts as all zero. Only for use inside a BusyScope.
struct ThreadState {
    JournalWriter writer;
    std::uint64_t window1; ///< One more than the start of the window that it last wrote in.
    journal::ThreadStart start;
    OpenCall* calls;
    std::uint32_t depth;
    std::uint32_t capacity;
    std::uint32_t ownWork;
    bool watched; ///< Its end will be noticed.
    bool observing;
};

extern __thread ThreadState threadState __attribute__((tls_model("initial-exec")));

bool growCallStack();

template <class Record>
[[gnu::always_inline]] inline void appendWhileBusy(const Record& record)
{
    ThreadCursor& cursor = threadCursor;
    if ((cursor.isCurrent(record.time) && cursor.end - cursor.at >= std::ptrdiff_t{sizeof record})
        || prepareEvent(record.time, sizeof record)) [[likely]]
        storeRecord(cursor.at, record);
}

[[gnu::always_inline]] inline void pushCall(const OpenCall& call)
{
    ThreadState& thread = threadState;
    if (thread.depth == thread.capacity && !growCallStack()) [[unlikely]]
        return;
    if (call.region != journal::RegionId::None)
        appendWhileBusy(journal::Enter{journal::headOf<journal::Enter>(call.region), call.start});
    thread.calls[thread.depth++] = call;
}

inline void popCallsTo(std::uint32_t depth, std::uint64_t time)
{
    for (ThreadState& thread = threadState; thread.depth > depth; --thread.depth) {
        if (const auto region = thread.calls[thread.depth - 1].region; region != journal::RegionId::None)
            appendWhileBusy(journal::Leave{journal::headOf<journal::Leave>(region), time});
    }
}

/// The depth of the innermost open call of `key`, counting from 1; 0 if there is none. Calls above it were left by a
/// longjmp or an exception.
inline std::uint32_t depthOfCall(std::uintptr_t key)
{
    std::uint32_t depth = threadState.depth;
    while (depth > 0 && threadState.calls[depth - 1].key != key)
        --depth;
    return depth;
}

/// Called first on a new thread. One that has a routine gets a journal even if it records nothing.
void startThread(std::uint32_t creation, journal::TextId routine);

void resetThreadAfterFork();

/// Inside a SlowPath.
void watchThreadEnd();

/// Outside a BusyScope, as the thread starts and ends.
void beginObserving();
void endObserving();

} // namespace warpline::collector
