// The records of MPI. Communicators, windows and files are numbered together in each process, from 1. Ranks are
// relative to the communicator, and to its remote group if it has one.
#pragma once

#include "collector/journal/format.h"

namespace warpline::journal {

inline constexpr Kind firstMpiKind = 64;

/// A wildcard source or tag.
inline constexpr std::int32_t mpiAny = -1;

// In the process's own journal.

/// The world ranks first, first + stride, and so on.
struct MpiRankRun {
    std::int32_t first;
    std::int32_t count;
    std::int32_t stride;
};

inline constexpr std::uint64_t mpiSelfKey = 0;

/// `id` is the communicator. The MpiRankRuns of the local group follow, then those of the remote group.
struct MpiCommunicator {
    static constexpr Kind kind = 64;
    Head head;
    std::uint64_t key; ///< The same in all members.
    std::uint32_t localRuns;
    std::uint32_t remoteRuns;
};

/// Names the communicator, window or file `id`.
struct MpiName {
    static constexpr Kind kind = 65;
    Head head;
    std::uint64_t length;
};

/// `id` is the window or file.
template <Kind Number>
struct MpiSharedObject {
    static constexpr Kind kind = Number;
    Head head;
    std::uint64_t key; ///< The same in all members.
    std::uint64_t communicator;
};

using MpiWindow = MpiSharedObject<66>;
using MpiFile = MpiSharedObject<67>;

enum class MpiSide : std::uint64_t { Send, Receive, Collective };

/// Stands for `count` ends on the communicator `id` that were posted while recording was off. Cancelled sends count
/// -1. For collectives, `count` is one more than the highest sequence number that is missing.
struct MpiSkipped {
    static constexpr Kind kind = 68;
    Head head;
    std::uint64_t after; ///< The time of the last recorded end before them.
    MpiSide side;
    std::int32_t peer;
    std::int32_t tag;
    std::int64_t count;
};

/// A recorded request whose end is in no thread's journal. `id` is 1 if it was cancelled.
struct MpiUnseenEnd {
    static constexpr Kind kind = 69;
    Head head;
    std::uint64_t request;
    std::int32_t peer;
    std::int32_t tag;
};

// In a thread's journal. Requests are numbered from 1 in each process, and no number is used twice.

/// `id` is the communicator.
template <Kind Number>
struct MpiBlockingEnd {
    static constexpr Kind kind = Number;
    Head head;
    std::uint64_t time;
    std::int32_t peer;
    std::int32_t tag;
    std::uint64_t bytes;
};

using MpiSend = MpiBlockingEnd<80>;
using MpiReceive = MpiBlockingEnd<81>;

/// `id` is the communicator.
template <Kind Number>
struct MpiRequestEnd {
    static constexpr Kind kind = Number;
    Head head;
    std::uint64_t time;
    std::int32_t peer;
    std::int32_t tag;
    std::uint64_t bytes;
    std::uint64_t request;
};

using MpiSendPosted = MpiRequestEnd<82>;
using MpiSendCompleted = MpiRequestEnd<83>;
using MpiReceivePosted = MpiRequestEnd<84>; ///< Peer and tag may be mpiAny.
using MpiReceiveCompleted = MpiRequestEnd<85>;
using MpiCancelled = MpiRequestEnd<86>;

/// Numbered as in OTF2.
enum class MpiOperation : std::uint32_t {
    Barrier,
    Bcast,
    Gather,
    Gatherv,
    Scatter,
    Scatterv,
    Allgather,
    Allgatherv,
    Alltoall,
    Alltoallv,
    Alltoallw,
    Allreduce,
    Reduce,
    ReduceScatter,
    Scan,
    Exscan,
    ReduceScatterBlock,
    CreateHandle,
    DestroyHandle,
};

inline constexpr std::int32_t mpiNoRoot = -1;
inline constexpr std::int32_t mpiRootIsSelf = -2;
inline constexpr std::int32_t mpiRootInThisGroup = -3;

/// `id` is the communicator.
struct MpiCollectiveBegin {
    static constexpr Kind kind = 87;
    Head head;
    std::uint64_t time;
    std::uint64_t sequence; ///< Counts the communicator's collectives, recorded or not.
    std::uint64_t request; ///< 0 if it blocks.
};

struct MpiCollectiveEnd {
    static constexpr Kind kind = 88;
    Head head;
    std::uint64_t time;
    std::uint64_t sequence;
    std::uint64_t request;
    MpiOperation operation;
    std::int32_t root;
    std::uint64_t sent;
    std::uint64_t received;
};

enum class MpiWindowAction : std::uint32_t {
    Create,
    Destroy,
    FenceBegin,
    FenceEnd,
    LockShared,
    LockExclusive,
    Unlock,
    Put,
    Get,
    Accumulate,
    FetchAndAccumulate,
    CompareAndSwap,
    Complete,
};

/// `id` is the window.
struct MpiOneSided {
    static constexpr Kind kind = 89;
    Head head;
    std::uint64_t time;
    MpiWindowAction action;
    std::int32_t target; ///< mpiAny for all.
    std::uint64_t sent;
    std::uint64_t received;
    std::uint64_t request;
};

enum class MpiFileAction : std::uint32_t { Open, Close, Read, Write, Flush, Issued, Complete };

/// The bits of MpiFileAccess::flags. The first two describe a transfer, the others an Open.
inline constexpr std::uint32_t mpiFileNonBlocking = 1;
inline constexpr std::uint32_t mpiFileCollective = 2;
inline constexpr std::uint32_t mpiFileReadOnly = 4;
inline constexpr std::uint32_t mpiFileWriteOnly = 8;
inline constexpr std::uint32_t mpiFileCreate = 16;

/// `id` is the file.
struct MpiFileAccess {
    static constexpr Kind kind = 90;
    Head head;
    std::uint64_t time;
    MpiFileAction action;
    std::uint32_t flags;
    std::uint64_t bytes;
    std::uint64_t request;
};

} // namespace warpline::journal
