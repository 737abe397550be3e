// An external sort of staged events: writers add sorted runs to one scratch file, and a reader merges those of a
// location. Memory follows the number of runs that overlap in time, not the number of events.
#pragma once

#include "model/import/staging/staged_event.h"
#include "model/index/storage/sections.h"
#include "model/trace/file.h"

#include <atomic>
#include <mutex>
#include <unordered_map>

namespace warpline {

struct SpoolRun {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    std::uint64_t events = 0;
    Span span; ///< From the first start to the last end.
    std::int64_t shift = 0; ///< Added to each time when it is read.
    std::uint8_t kinds = 0; ///< A bit for each EventKind in it.

    bool has(EventKind kind) const { return (kinds >> indexOf(kind) & 1) != 0; }
};

/// Thread-safe.
class Spool {
public:
    /// Throws an Error that adds what to do when the file cannot be written.
    using ThrowAdvice = void (*)(const std::exception& cause);

    explicit Spool(const std::filesystem::path& path, ThrowAdvice throwAdvice = throwCacheError);

    /// Sorts `heads`, whose notes lie in `notes`.
    void addRun(TrackId track, std::span<EventHead> heads, std::span<const std::uint8_t> notes);

    /// Hands over a track's runs, which can be read for as long as the spool lives.
    std::vector<SpoolRun> takeRuns(TrackId track);

    /// Events name ranks below this.
    std::uint32_t ranks() const { return m_ranks; }
    void needRanks(std::uint32_t ranks);

    const File& file() const { return m_file; }

private:
    File m_file;
    ThrowAdvice m_throwAdvice;
    std::atomic<std::uint64_t> m_size = 0;
    std::mutex m_mutex;
    std::unordered_map<TrackId, std::vector<SpoolRun>> m_runs;
    std::uint32_t m_ranks = 0;
};

/// Those who read runs look for a stop after this many events.
inline constexpr std::uint64_t progressStride = 1 << 14;

/// Gives the events of some runs in the order of EventHead::key().
class RunMerger {
public:
    RunMerger(const Spool& spool, std::vector<SpoolRun> runs);

    /// Moves to the next event, if there is one.
    bool next();

    const EventHead& head() const { return m_current->head; }
    std::span<const std::uint8_t> notes() const
    {
        return std::span(m_current->buffer).subspan(m_current->used - head().noteBytes, head().noteBytes);
    }

private:
    struct Cursor {
        SpoolRun rest;
        EventHead head;
        std::vector<std::uint8_t> buffer;
        std::size_t used = 0;
    };

    bool advance(Cursor& cursor) const;
    void need(Cursor& cursor, std::size_t bytes) const;

    const File& m_file;
    std::vector<SpoolRun> m_waiting; ///< The earliest last.
    std::vector<std::unique_ptr<Cursor>> m_heap;
    std::unique_ptr<Cursor> m_current;
};

} // namespace warpline
