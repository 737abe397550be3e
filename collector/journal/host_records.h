// The records that every interface uses, and those of threads and NVTX. Times are the process's CLOCK_MONOTONIC in ns.
// A record that ends in a text or a list cannot grow.
#pragma once

#include "collector/journal/format.h"

namespace warpline::journal {

// In the process's own journal.

enum class Ending : std::uint32_t { None, Exit, Exec };
enum class StopCause : std::uint32_t { None, SizeCap, DiskFull, FileError };

/// The first record. `id` is the pid. Its last fields are set in place, so that they need no room on the disk.
struct ProcessStart {
    static constexpr Kind kind = 1;
    Head head;
    std::uint64_t time;
    std::uint64_t realTime; ///< CLOCK_REALTIME at `time`.
    std::uint64_t clockDomain; ///< Equal for processes that read the very same clock.
    std::uint32_t parentPid;
    std::uint32_t inheritedIds; ///< After a fork, texts and regions below this are in the journal of `forkedFrom`.
    std::uint64_t endTime;
    std::uint64_t stopTime; ///< When the recording stopped early, for `stopCause`.
    Ending ending;
    StopCause stopCause;
    std::uint32_t stopError; ///< An errno.
    /// How many the process has begun, this one included. Unless it is 0, each has a head of zero after its records.
    std::uint32_t journals;
};

enum class ProcessFact : std::uint32_t { Host, Command, ForkedFrom };

/// `id` is a ProcessFact, and its text follows. A command's words are separated by zero bytes.
struct ProcessText {
    static constexpr Kind kind = 2;
    Head head;
    std::uint64_t length;
};

/// `id` is the TextId, and the bytes follow. The same text may come again under another id.
struct Text {
    static constexpr Kind kind = 3;
    Head head;
    std::uint64_t length;
};

enum class RegionKind : std::uint32_t {
    Function, ///< Built with -finstrument-functions.
    Thread, ///< A call that starts or awaits a thread or process.
    Nvtx,
    Overhead, ///< Our own work, or that of the interface that we record through.
    Mpi,
    MpiPointToPoint,
    MpiCollective,
    MpiBarrier,
    MpiOneSided,
    MpiFile,
    CudaRuntime,
    CudaDriver,
    Kernel,
    OpenMp,
    OpenMpParallel,
    OpenMpLoop,
    OpenMpTask,
    OpenMpBarrier,
    OpenMpImplicitBarrier,
    OpenMpLock,
    OpenAcc,
    OpenCl,
    OpenClKernel,
    Kokkos,
    Nccl,
    Nvshmem,
};

/// `id` is the RegionId, and the name follows; it may be mangled.
struct Region {
    static constexpr Kind kind = 4;
    Head head;
    RegionKind regionKind;
    TextId module; ///< The file that holds a Function's code. With another kind, that of a construct's place.
    std::uint64_t address; ///< In that file.
    std::uint64_t length;
};

/// Recording is on from `from` up to `to`. A later record with the same `from` replaces this one.
struct Window {
    static constexpr Kind kind = 5;
    Head head;
    std::uint64_t from;
    std::uint64_t to;
};

enum class NoteKind : std::uint32_t {
    Unavailable, ///< An interface could not be recorded. The text is a sentence that says why.
    Dropped, ///< `count` records were lost. The text names them: "GPU records".
    Throttled, ///< The text is the name of a function that is no longer recorded.
};

/// Something that the user must be told. `id` is a NoteKind. Counts with the same kind and text add up.
struct Note {
    static constexpr Kind kind = 6;
    Head head;
    std::uint64_t count;
    std::uint64_t length;
};

/// The process is rank `id` of `size` in an MPI_COMM_WORLD.
struct Rank {
    static constexpr Kind kind = 7;
    Head head;
    std::uint64_t size;
    std::uint64_t job; ///< Tells the worlds of one recording apart.
};

/// At `time`, the clock of the job's rank 0 read `time + offset`, give or take `error`.
struct ClockOffset {
    static constexpr Kind kind = 8;
    Head head;
    std::uint64_t time;
    std::int64_t offset;
    std::uint64_t error;
};

/// Names the thread whose tid is `id`.
struct ThreadName {
    static constexpr Kind kind = 9;
    Head head;
    std::uint64_t length;
};

/// At `time` this process learnt that a signal had ended its child, whose pid is `id`.
struct ChildKilled {
    static constexpr Kind kind = 10;
    Head head;
    std::uint64_t time;
    std::uint64_t signal;
};

// In a thread's journal, in time order. Each has its time right after the head.

/// The first record; a later one replaces it. `id` is the tid.
struct ThreadStart {
    static constexpr Kind kind = 16;
    Head head;
    std::uint64_t time;
    std::uint32_t creation; ///< Pairs it with a ThreadCreate; 0 if its creation was not seen.
    TextId routine; ///< Set if the program itself, rather than a library, started the thread.
};

template <Kind Number>
struct Moment {
    static constexpr Kind kind = Number;
    Head head;
    std::uint64_t time;
};

using ThreadEnd = Moment<17>;
using ThreadCreate = Moment<18>; ///< `id` is the creation.

/// `id` is the region. Calls nest. Those that are open when a window starts are entered again at its start.
using Enter = Moment<19>;
using Leave = Moment<20>;
using Mark = Moment<21>;

enum class ValueKind : std::uint64_t { Unsigned, Signed, Real, Text };

/// A detail of the call, range or mark that began last. `id` is the TextId of its name.
struct Value {
    static constexpr Kind kind = 22;
    Head head;
    std::uint64_t time;
    ValueKind type;
    std::uint64_t bits;
};

/// An end of an interval that need not nest with calls or other ranges. `id` is the region.
template <Kind Number>
struct RangeEdge {
    static constexpr Kind kind = Number;
    Head head;
    std::uint64_t time;
    std::uint64_t range; ///< Unique in the process.
};

using RangeBegin = RangeEdge<23>;

/// May be in another thread's journal than its begin, and has none if the range began outside the window.
using RangeEnd = RangeEdge<24>;

/// In place of a RangeBegin, for a range that is not meant to nest.
using FreeRangeBegin = RangeEdge<25>;

} // namespace warpline::journal
