// Writes one thread: its journal, merged with the calls that were reported late, as properly nested calls.
#pragma once

#include "collector/archive/code_names.h"
#include "collector/archive/mpi_conversion.h"
#include "collector/archive/nccl_conversion.h"
#include "collector/archive/ranges.h"

#include <span>

namespace warpline::archive {

/// What the conversions of all processes have in common.
struct SharedDefinitions {
    const MpiConversion& mpi;
    const NcclCommunicators& nccl;
    CodeNames& code;
};

/// When each of a process's OpenMP teams ended, by its number.
using TeamEnds = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

struct ThreadInput {
    std::size_t processNumber;
    const RecordedProcess& process;
    const RecordedThread& thread;
    std::span<const LateCall> lateCalls;
    const GpuConversion& gpu;
    const SharedDefinitions& shared;
    const FreeRanges& freeRanges;
    const TeamEnds& teamEnds;
    OTF2_RegionRef outermost; ///< Stands for the thread's life, unless it is undefined.
    OTF2_CommRef contingent; ///< Of the process's threads.
    const std::unordered_set<std::uint32_t>& creations; ///< Of those that have a location.
};

struct ThreadOutcome {
    Interval span{UINT64_MAX, 0};
    const RecordedRegion* lastCall = nullptr; ///< The innermost one that was open when the process ended.
};

ThreadOutcome convertThread(const ThreadInput& input, Otf2Writer& writer);

} // namespace warpline::archive
