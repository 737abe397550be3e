// For formats whose events come in any order. The importer puts them on tracks, and says at the end, when it knows,
// where each track belongs. The stage sorts them on disk, nests the calls and is then the builder's Source.
#pragma once

#include "model/import/staging/spool.h"
#include "model/index/build/progress.h"
#include "model/index/build/source.h"

namespace warpline {

/// A process of one file. It is not yet a rank.
enum class StagedProcessId : std::uint32_t {};

struct StagedProcess {
    std::optional<std::uint32_t> rank; ///< Processes without one follow those with, in the order of their adding.
    std::string name; ///< Shown if it has no rank.
    std::string node;
    bool showsName = false; ///< Even though it has a rank.
};

struct TrackPlace {
    StagedProcessId process{};
    Location location; ///< Its name, kind, device and stream.
    std::int64_t order = 0; ///< Among the process's locations of one kind, after device and stream.
    std::int64_t shift = 0; ///< Added to each time of the track, to bring all files on one axis.
};

/// A higher rank is taken for a mistake, since each rank below it would need a place.
inline constexpr std::uint32_t rankLimit = 1 << 20;

/// Thread-safe. Times are nanoseconds from any origin, and all text is made valid UTF-8.
class Stage {
public:
    /// `scratch` is an empty folder that outlives the stage. `bytes` is the size of all files to be read.
    Stage(std::filesystem::path scratch, std::uint64_t bytes, const OpenOptions& options);

    const std::filesystem::path& scratchFolder() const { return m_scratch; }
    const std::stop_token& stop() const { return m_options.stop; }

    /// Counts bytes of the files as read. Throws Cancelled.
    void progress(std::uint64_t bytes) { m_progress.add(bytes); }

    /// These give equal arguments the same id. They take a lock, so keep the ids that are needed for each event.
    FunctionId function(std::string_view name, Group group, std::string_view file = {}, std::uint32_t line = 0);
    StringId string(std::string_view text);
    CommunicatorId communicator(std::string_view name, bool self = false);
    CounterId counter(const Counter& counter);

    /// For an importer that asks for ids on several threads. Ties in reports go by id, and must not vary between opens.
    void numberByName() { m_numbersByName = true; }

    TrackId addTrack();
    StagedProcessId addProcess(const StagedProcess& process);

    /// A track that is never placed is left out, and so is a process with no events. Tracks whose places differ at
    /// most in `shift` are one location.
    void place(TrackId track, TrackPlace place);

    /// The range is on the common axis.
    void addMarker(Marker marker);
    void addProblems(const ProblemLog& problems);
    void setCreator(std::string_view creator);

    /// For a StageWriter.
    Spool& spool() { return *m_spool; }

    /// Once, after the last writer has flushed. Throws Error if the events span more than `timeLimit`.
    std::unique_ptr<Source> finish(std::string format, std::string_view title);

private:
    std::string valid(std::string_view text);

    std::filesystem::path m_scratch;
    const OpenOptions& m_options;
    Progress m_progress;
    std::unique_ptr<Spool> m_spool;
    bool m_numbersByName = false; ///< Set before the threads start.

    std::mutex m_mutex;
    Definitions m_definitions;
    ProblemLog m_problems;
    std::unordered_map<std::string, FunctionId> m_functions; ///< By group and name.
    std::unordered_map<std::string, StringId> m_strings;
    std::unordered_map<std::string, CommunicatorId> m_communicators;
    std::unordered_map<std::string, CounterId> m_counters;
    std::vector<StagedProcess> m_processes;
    std::vector<std::optional<TrackPlace>> m_places;
};

} // namespace warpline
