// Counts the message ends that pass while recording is off. MPI pairs the k-th send of a channel with its k-th
// receive, so the conversion needs these counts to tell which recorded ends belong together.
#pragma once

#include "collector/mpi/wrappers/call.h"

namespace warpline::mpi {

struct Channel {
    std::uint32_t communicator = 0;
    std::int32_t peer = 0;
    std::int32_t tag = 0;
};

inline std::atomic<std::uint64_t> lastRecordedEnd;
inline std::atomic<bool> hasSkipped;

/// `after` is lastRecordedEnd as it was when the end was posted.
void skipEnd(journal::MpiSide side, Channel channel, std::uint64_t after, std::int64_t count = 1);
void skipCollective(std::uint32_t communicator, std::uint64_t sequence);
void journalSkipped();

inline void markRecorded(std::uint64_t time)
{
    lastRecordedEnd.store(time, std::memory_order_relaxed);
    if (hasSkipped.load(std::memory_order_relaxed)) [[unlikely]]
        journalSkipped();
}

template <class Record>
[[gnu::always_inline]] inline void recordBlockingEnd(journal::MpiSide side, std::uint64_t time, const Channel& channel,
                                                     std::uint64_t bytes)
{
    if (append<Record>(channel.communicator, time, channel.peer, channel.tag, bytes)) [[likely]]
        markRecorded(time);
    else if (!collector::isOver(time))
        skipEnd(side, channel, lastRecordedEnd);
}

} // namespace warpline::mpi
