// Shows on a terminal how far a command's queries have come.
#pragma once

#include "model/query/query_progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <condition_variable>
#include <iostream>
#include <mutex>
#include <thread>

namespace warpline {

/// Follows the queries that are given token(). Its line is wiped when it ends, so end it before printing.
class TerminalProgress {
public:
    explicit TerminalProgress(std::string_view activity)
    {
        if (isatty(STDERR_FILENO))
            m_painter = std::jthread([this, activity](const std::stop_token& end) { paintUntil(end, activity); });
    }

    std::stop_token token() const { return m_source.get_token(); }

private:
    void paintUntil(const std::stop_token& end, std::string_view activity) const
    {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any sleep;
        int ticks = 0;
        while (!sleep.wait_for(lock, end, std::chrono::milliseconds(250), [&] { return end.stop_requested(); })) {
            std::cerr << fmt::format("\r{}: {} s, this step {:.0f}%\033[K", activity, ++ticks / 4,
                                     100 * m_watch.share().value_or(0));
        }
        if (ticks > 0)
            std::cerr << "\r\033[K";
    }

    std::stop_source m_source;
    ProgressWatch m_watch{m_source.get_token()};
    std::jthread m_painter;
};

} // namespace warpline
