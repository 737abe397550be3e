#include "model/remote/served_trace.h"

#include "model/query/query_progress.h"

namespace warpline::remote {

void ServedTrace::setOpened(const OpenedTrace& trace, std::uint64_t ranks)
{
    const std::scoped_lock lock(m_mutex);
    m_trace = trace;
    m_ranks = ranks;
    m_changed.notify_all();
}

void ServedTrace::setFailed(const std::string& cause)
{
    const std::scoped_lock lock(m_mutex);
    m_failure = cause;
    m_changed.notify_all();
}

std::optional<std::string> ServedTrace::failure() const
{
    const std::scoped_lock lock(m_mutex);
    return m_failure;
}

const OpenedTrace& ServedTrace::opened(std::unique_lock<std::mutex>& lock, const std::stop_token& stop)
{
    constexpr double steps = 1000;
    while (!m_changed.wait_for(lock, stop, std::chrono::milliseconds(100), [&] { return m_trace || m_failure; }))
        QueryProgress(stop, steps).advance(static_cast<std::uint64_t>(m_progress * steps));
    if (m_failure)
        throw Error(*m_failure);
    return m_trace.value();
}

Description ServedTrace::describe(const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    const OpenedTrace& trace = opened(lock, stop);
    return {trace.definitions(), trace.offsets, m_ranks, queryNamedCounters(trace)};
}

Trace ServedTrace::withGroups(const std::vector<GroupEdit>& groups, const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    const Trace& trace = opened(lock, stop);
    if (groups.empty())
        return trace;
    if (!m_grouped || m_grouped->userGroups() != groups)
        m_grouped = trace.annotated({groups});
    return *m_grouped;
}

} // namespace warpline::remote
