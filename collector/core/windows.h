// When the recording is on: between the delay and the duration, inside the profiler's range, and until it is stopped.
#pragma once

#include "collector/core/settings.h"
#include "collector/journal/host_records.h"

#include <atomic>
#include <deque>
#include <mutex>

namespace warpline::collector {

class Windows {
public:
    explicit Windows(const Settings& settings);

    /// The current or last one; it may be empty. Takes no lock.
    journal::Window latest() const;

    bool isOver(std::uint64_t time) const { return time >= m_end; }
    bool overlaps(std::uint64_t from, std::uint64_t to);

    /// Returns whether latest() changed.
    bool setProfiling(bool on);
    void stop();
    void resetAfterFork();

private:
    const Settings& m_settings;
    std::atomic<std::uint64_t> m_from;
    std::atomic<std::uint64_t> m_to;
    std::atomic<std::uint64_t> m_end; ///< Of all recording.

    std::mutex m_mutex;
    bool m_profiling = false;
    std::deque<std::pair<std::uint64_t, std::uint64_t>> m_closed;
};

} // namespace warpline::collector
