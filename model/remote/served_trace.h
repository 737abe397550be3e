// The trace that a server answers from. Clients may come while it is still being opened. Thread-safe.
#pragma once

#include "model/query/opened_trace.h"
#include "model/remote/protocol.h"

#include <condition_variable>

namespace warpline::remote {

class ServedTrace {
public:
    void setProgress(double done) { m_progress = done; }
    void setOpened(const OpenedTrace& trace, std::uint64_t ranks = 1);

    /// Every query then fails with this, and the server has no reason to go on.
    void setFailed(const std::string& cause);
    std::optional<std::string> failure() const;

    /// These wait until it is open, and count the opening as their progress. They throw Error or Cancelled.
    Description describe(const std::stop_token& stop);
    Trace withGroups(const std::vector<GroupEdit>& groups, const std::stop_token& stop);

private:
    const OpenedTrace& opened(std::unique_lock<std::mutex>& lock, const std::stop_token& stop);

    std::atomic<double> m_progress = 0;
    mutable std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::optional<OpenedTrace> m_trace;
    std::optional<Trace> m_grouped; ///< The latest that was asked for.
    std::optional<std::string> m_failure;
    std::uint64_t m_ranks = 1;
};

} // namespace warpline::remote
