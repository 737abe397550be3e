// One SQLite export of Nsight Systems: what it says about its session, and the tracks that its events went to.
#pragma once

#include "model/import/nsys/database.h"
#include "model/import/staging/stage.h"

#include <atomic>
#include <map>
#include <mutex>
#include <unordered_map>

namespace warpline::nsys {

/// A `globalPid`. A `globalTid` has the thread's id in the low 24 bits as well.
using GlobalId = std::uint64_t;

constexpr GlobalId processOf(GlobalId id)
{
    return id >> 24 << 24;
}

constexpr std::uint32_t pidOf(GlobalId id)
{
    return id >> 24 & 0xffffff;
}

constexpr std::uint32_t tidOf(GlobalId id)
{
    return id & 0xffffff;
}

enum class TrackKind : std::uint8_t { Thread, Samples, Stream, UnifiedMemory, Memory, Metrics };

struct TrackKey {
    TrackKind kind = TrackKind::Thread;
    GlobalId owner = 0; ///< The thread or process. Metrics belong to none.
    std::int64_t device = -1;
    std::int64_t stream = -1;

    auto operator<=>(const TrackKey&) const = default;
};

/// What a track holds, from the least telling up. It decides which processes get rows, and in which order.
enum class Interest : std::uint8_t { Overhead, System, Calls, Work };

struct Track {
    TrackId id = TrackId::None;
    Interest interest = Interest::Overhead;
};

inline constexpr std::array<std::string_view, 4> mpiTables{"MPI_P2P_EVENTS", "MPI_COLLECTIVES_EVENTS",
                                                           "MPI_START_WAIT_EVENTS", "MPI_OTHER_EVENTS"};

/// A row of MPI_COMMUNICATORS: one rank's view of a communicator, from its creation on.
struct CommunicatorRow {
    std::uint32_t rank = 0;
    std::int64_t time = 0;
    std::uint64_t handle = 0;
    std::uint64_t parent = 0;
    std::optional<std::int64_t> localRank, size, root, serial;
};

struct ExportFile {
    /// Reads the small tables. `original` is the file that the user has. Throws Error unless it is an export.
    ExportFile(std::filesystem::path database, std::filesystem::path original, Stage& stage);

    /// Fills `strings` and `domains`. They are large, and so held only while the events are read.
    void loadNames(Database& database);

    std::string name() const { return shownPath.filename().string(); }

    std::filesystem::path path;
    std::filesystem::path shownPath;
    std::optional<std::int64_t> sessionStart; ///< Nanoseconds since 1970.
    std::string host;
    std::optional<std::uint32_t> launcherRank; ///< From the environment of the profiled command.
    std::map<GlobalId, std::uint32_t> ranks; ///< By process.
    GlobalId firstProcess = 0; ///< Stands in where a row names no process.
    bool hasMpi = false; ///< In tables of its own.
    std::vector<CommunicatorRow> communicators;
    std::map<GlobalId, std::string> processNames;
    std::map<std::pair<std::uint32_t, std::int64_t>, std::string> streamNames; ///< By pid and stream.

    std::unordered_map<std::int64_t, std::string> strings;
    std::map<std::pair<GlobalId, std::int64_t>, std::string> domains; ///< Of NVTX, by process and id.

    /// Readers fill in the rest, under the mutex.
    std::mutex mutex;
    std::map<GlobalId, std::string> threadNames;
    std::map<TrackKey, Track> tracks;
    std::vector<std::pair<GlobalId, Marker>> marks;
    bool absoluteTimes = false; ///< The export has added the session's start to each time.
};

/// Whether it has tables that only Nsight Systems writes.
bool isExport(const Database& database);

/// Gives the tracks of all files their processes and names, on one time axis.
void placeTracks(std::span<const std::unique_ptr<ExportFile>> files, Stage& stage);

} // namespace warpline::nsys
