// The records of OpenMP's teams, call paths, counters and NCCL. Times are the process's CLOCK_MONOTONIC in ns.
#pragma once

#include "collector/journal/format.h"

namespace warpline::journal {

// In the process's own journal.

enum class CounterKind : std::uint32_t {
    Total, ///< Each value includes the earlier ones.
    Level, ///< A value holds until the next.
    Mean, ///< A value holds since the one before.
    Increase, ///< A value is what was added since the one before.
};

/// `id` is the TextId of its name, by which its values refer to it.
struct CounterDefinition {
    static constexpr Kind kind = 11;
    Head head;
    CounterKind counterKind;
    TextId unit;
};

/// The process is rank `id` of `size` in a communicator. It may be several of them, with a GPU each.
struct NcclMember {
    static constexpr Kind kind = 12;
    Head head;
    std::uint64_t communicator; ///< The same in all members.
    std::uint32_t size;
    TextId name;
};

// In a thread's journal, in time order.

/// The thread has done its share of the parallel region that it entered last, and enters the barrier `id`. It leaves
/// both when the team ends, which only the thread that started the team learns in time.
struct TeamWait {
    static constexpr Kind kind = 26;
    Head head;
    std::uint64_t time;
    std::uint64_t team; ///< Unique in the process.
};

struct TeamEnd {
    static constexpr Kind kind = 27;
    Head head;
    std::uint64_t time;
    std::uint64_t team;
};

/// A frame of the path that follows, outermost first. `id` is the TextId of the file that holds the code: None for
/// callers that could not be found, and for code that is in no file.
struct PathFrame {
    static constexpr Kind kind = 28;
    Head head;
    std::uint64_t time;
    std::uint64_t address; ///< In that file. Of a caller, an address inside the call instruction.
    std::uint64_t function; ///< Where the function starts; 0 if that is unknown.
};

/// A call path: the first `id` frames of the thread's previous one, and the `fresh` PathFrames before this record.
template <Kind Number>
struct Path {
    static constexpr Kind kind = Number;
    Head head;
    std::uint64_t time;
    std::uint32_t fresh;
    std::uint32_t correlation; ///< Of a CallerPath, if its call is reported late.
    std::uint64_t period; ///< Between samples, in ns.
};

/// Where a sample found the thread.
using SampledPath = Path<29>;

/// From where the thread enters or leaves the call or range whose record has the same time.
using CallerPath = Path<30>;

/// `id` is the counter.
struct CounterReading {
    static constexpr Kind kind = 31;
    Head head;
    std::uint64_t time;
    std::int64_t value;
};

inline constexpr std::int32_t noNcclRank = -1;

/// The program asks for an operation. `id` is a text or a region, whose name ends in "AllReduce", "Send" and so on.
struct NcclOperation {
    static constexpr Kind kind = 32;
    Head head;
    std::uint64_t time;
    std::uint64_t asked; ///< The time of the call, which may have been another thread's.
    std::uint64_t communicator;
    std::uint64_t bytes; ///< The count that the call was given, times the size of its type.
    std::int32_t rank; ///< Unknown in what NVTX reports, which is all that NCCL says in a communicator of one.
    std::int32_t peer; ///< Or the root.
};

/// Since `start`, this thread has launched the kernel for the operations that rank `id` has asked for so far.
struct NcclLaunch {
    static constexpr Kind kind = 33;
    Head head;
    std::uint64_t time;
    std::uint64_t start;
    std::uint64_t communicator;
};

} // namespace warpline::journal
