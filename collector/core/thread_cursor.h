// The inlined path of an event into its thread's journal: no lock, call or allocation. Use it through recorder.h.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>

#pragma GCC visibility push(default)
namespace warpline::collector {

/// Counts the times that the recording was switched on or off ahead of plan.
extern std::atomic<std::uint32_t> windowChanges;

struct ThreadCursor {
    std::byte* at;
    std::byte* end;
    std::uint64_t windowEnd; ///< 0 unless the thread is in a window.
    std::uint32_t seenChanges;
    bool busy; ///< Keeps a signal handler out while a record is half written.

    bool isCurrent(std::uint64_t time) const
    {
        return time < windowEnd && seenChanges == windowChanges.load(std::memory_order_relaxed);
    }
};

extern __thread ThreadCursor threadCursor __attribute__((tls_model("initial-exec")));

/// The slow paths. They return whether the record is to be written, and then there is room for it.
bool prepareEvent(std::uint64_t time, std::size_t bytes);
bool prepareRoom(std::size_t bytes);

/// Stores the head last.
template <class Record>
[[gnu::always_inline]] inline void storeRecord(std::byte*& at, const Record& record)
{
    const auto* source = reinterpret_cast<const char*>(&record);
    auto* words = reinterpret_cast<std::uint64_t*>(at);
#pragma GCC unroll 16
    for (std::size_t i = 1; i < sizeof record / 8; ++i)
        std::memcpy(words + i, source + i * 8, 8);
    __atomic_store_n(words, std::uint64_t{record.head.id} << 32 | record.head.tag, __ATOMIC_RELEASE);
    at += sizeof record;
}

/// Marks the thread as being inside the collector.
class BusyScope {
public:
    BusyScope()
    {
        threadCursor.busy = true;
        std::atomic_signal_fence(std::memory_order_seq_cst);
    }

    ~BusyScope()
    {
        std::atomic_signal_fence(std::memory_order_seq_cst);
        threadCursor.busy = m_wasBusy;
    }

    BusyScope(const BusyScope&) = delete;
    BusyScope& operator=(const BusyScope&) = delete;

    bool isNested() const { return m_wasBusy; }

private:
    const bool m_wasBusy = threadCursor.busy;
};

template <class Record, class IsReady, class Prepare>
[[gnu::always_inline]] inline bool appendToThread(const Record& record, IsReady isReady, Prepare prepare)
{
    const BusyScope scope;
    ThreadCursor& cursor = threadCursor;
    if (scope.isNested())
        return false;
    if (!(isReady(cursor) && cursor.end - cursor.at >= std::ptrdiff_t{sizeof record}) && !prepare()) [[unlikely]]
        return false;
    storeRecord(cursor.at, record);
    return true;
}

} // namespace warpline::collector
#pragma GCC visibility pop
