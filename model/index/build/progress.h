// Turns the work of several stages and threads into one rising figure, and is where a build notices a stop.
#pragma once

#include "model/query/trace.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

namespace warpline {

class Progress {
public:
    explicit Progress(const OpenOptions& options)
        : m_options(options)
    {
    }

    /// The next `work` units take the figure to `end`.
    void beginStage(double end, std::uint64_t work)
    {
        m_begin = std::exchange(m_end, end);
        m_work = std::max<std::uint64_t>(work, 1);
        m_done = 0;
        add(0);
    }

    /// Thread-safe. Throws Cancelled.
    void add(std::uint64_t work)
    {
        throwIfStopped(m_options.stop);
        if (!m_options.progress)
            return;
        const std::scoped_lock lock(m_mutex);
        m_done = std::min(m_done + work, m_work);
        m_options.progress(std::lerp(m_begin, m_end, static_cast<double>(m_done) / static_cast<double>(m_work)));
    }

private:
    const OpenOptions& m_options;
    std::mutex m_mutex;
    double m_begin = 0;
    double m_end = 0;
    std::uint64_t m_work = 1;
    std::uint64_t m_done = 0;
};

} // namespace warpline
