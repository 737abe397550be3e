// The threads of one process, and which of them another waited for.
#pragma once

#include "model/analysis/critical/thread_holds.h"

#include <deque>

namespace warpline::critical {

struct ThreadMoment {
    LocationId thread = LocationId::None;
    Nanoseconds time{};
};

/// Whether the location is a thread that runs the program, not a row of the tool's own work or of a process's ranges.
bool runsProgram(const Index& index, LocationId location);

/// The end of the last call that began before `time`, but no later than `time`.
std::optional<Nanoseconds> busyUntil(const Lane& lane, Nanoseconds time);

class ProcessThreads {
public:
    ProcessThreads(const Index& index, ProcessId process, const std::vector<HoldKind>& kinds,
                   const QueryProgress& progress);

    const Lane& lane(LocationId thread) const { return m_threads[indexOf(thread) - m_first].lane; }

    /// Found on first use.
    const std::vector<Hold>& holds(LocationId thread);

    /// The thread that was last busy at or before `time`.
    std::optional<ThreadMoment> busyAt(Nanoseconds time) const;

    /// The last to reach a barrier, or the main thread where it ends a worker's pause.
    std::optional<ThreadMoment> awaitedBy(LocationId thread, const Hold& hold);

private:
    struct Thread {
        Lane lane;
        std::optional<std::vector<Hold>> holds;
    };

    std::optional<ThreadMoment> lastToArrive(LocationId thread, const Hold& barrier);

    const Definitions& m_definitions;
    const std::vector<HoldKind>& m_kinds;
    const QueryProgress& m_progress;
    std::size_t m_first;
    std::deque<Thread> m_threads; ///< For each location.
    std::vector<LocationId> m_running; ///< The first is taken for the main thread.
};

} // namespace warpline::critical
