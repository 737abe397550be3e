// A folder of journals, read and put in order: its processes, their threads, names and clocks.
#pragma once

#include "collector/archive/journal_file.h"
#include "collector/journal/cuda_records.h"
#include "collector/journal/host_records.h"
#include "collector/journal/module_records.h"

#include <otf2/OTF2_GeneralDefinitions.h>

#include <bitset>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <unordered_map>
#include <vector>

namespace warpline::archive {

/// From a process's clock to the recording's: linear between the measured offsets, and constant outside them.
struct ProcessClock {
    std::vector<journal::ClockOffset> offsets;

    std::uint64_t operator()(std::uint64_t time) const;
};

/// On the process's own clock, like every time here.
struct Interval {
    std::uint64_t from = 0;
    std::uint64_t to = 0;

    void widen(Interval other) { *this = {std::min(from, other.from), std::max(to, other.to)}; }
};

struct RecordedRegion {
    std::string_view name;
    journal::RegionKind kind{};
    journal::TextId module{};
    std::uint64_t address = 0;
    OTF2_RegionRef reference = OTF2_UNDEFINED_REGION;
    std::string shownName{};
};

inline bool isMpi(const RecordedRegion* region)
{
    return region && region->kind >= journal::RegionKind::Mpi && region->kind <= journal::RegionKind::MpiFile;
}

struct RecordedThread {
    JournalFile journal; ///< Without records for a thread that is known only from late calls.
    journal::ThreadStart start{};
    std::uint64_t end = 0; ///< 0 if it lived as long as the process.
    std::uint64_t last = 0; ///< The time of its last event.
    std::uint64_t samples = 0;
    bool active = false; ///< It did more than start and await threads and processes.
    std::bitset<256> kinds; ///< Of the records in its journal.
    OTF2_LocationRef location = OTF2_UNDEFINED_LOCATION;
};

struct RecordedProcess {
    std::filesystem::path folder; ///< Empty for a rank that was not recorded.
    JournalFile definitions;
    journal::ProcessStart start{};
    std::string host;
    std::vector<std::string> command;
    std::string forkedFrom; ///< The name of a process's folder.
    std::unordered_map<journal::TextId, std::string_view> texts;
    std::unordered_map<journal::RegionId, RecordedRegion> regions;
    std::map<std::uint32_t, std::string_view> threadNames; ///< By tid.
    std::unordered_map<journal::TextId, journal::CounterDefinition> counters;
    std::vector<journal::NcclMember> ncclMembers;
    std::vector<RecordedThread> threads; ///< The main thread first.

    /// When recording was on, in order. The last one ends with the process at the latest.
    std::vector<Interval> windows;
    std::uint64_t end = 0;
    bool interrupted = false; ///< It neither exited nor became another program.
    std::vector<journal::ChildKilled> killedChildren;
    std::uint64_t lastAlive = 0; ///< When `warpline record` last saw it; 0 if it never did.
    ProcessClock clock;

    /// Ranks come first in Recording::processes, job after job, so world rank r of its job is at `firstOfJob + r`.
    std::optional<journal::Rank> rank;
    std::size_t firstOfJob = 0;

    std::string name; ///< "MPI Rank 3", or the program and its pid.
    OTF2_LocationGroupRef group = OTF2_UNDEFINED_LOCATION_GROUP;

    /// Empty if it is not defined.
    std::string_view text(journal::TextId id) const;

    /// The window that holds `time`, its last instant included.
    const Interval* windowAt(std::uint64_t time) const;

    /// Whether recording was off for a part of the process's life.
    bool isPartial() const;
};

struct Recording {
    /// Only those that become rows.
    std::vector<RecordedProcess> processes;

    /// Those that recorded nothing. They may still have notes, and names that their forked children use.
    std::vector<RecordedProcess> silent;
    std::vector<std::string> damagedFiles;

    /// Those without a journal, in jobs that have too many such for rows.
    std::uint64_t ranksWithoutRows = 0;
};

/// Whether records of this kind are in time order, with their time after the head.
constexpr bool isEvent(journal::Kind kind)
{
    return kind > journal::ThreadStart::kind && kind < journal::firstCudaKind;
}

inline std::uint64_t timeOf(RecordView event)
{
    return event.as<journal::Enter>().time;
}

/// `journals` is DIR/journals. Throws Error.
Recording readRecording(const std::filesystem::path& journals, const std::stop_token& stop);

} // namespace warpline::archive
