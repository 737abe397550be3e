#include "collector/core/windows.h"

#include "collector/core/recorder.h"

#include <algorithm>

namespace warpline::collector {
namespace {

/// Enough for the second or so that GPU records take to arrive.
constexpr std::size_t rememberedWindows = 1 << 16;

} // namespace

std::atomic<std::uint32_t> windowChanges;

Windows::Windows(const Settings& settings)
    : m_settings(settings)
    , m_from(settings.from)
    , m_to(settings.profilerRange ? 0 : settings.to)
    , m_end(settings.to)
{
}

journal::Window Windows::latest() const
{
    // setProfiling() stores these in the other order, so the end of a new window never meets the start of an old one.
    const std::uint64_t to = std::min(m_to.load(), m_end.load());
    return {journal::headOf<journal::Window>(), m_from, to};
}

bool Windows::overlaps(std::uint64_t from, std::uint64_t to)
{
    const journal::Window window = latest();
    if (to >= window.from && from < window.to && window.from < window.to)
        return true;
    if (!m_settings.profilerRange || isOver(from))
        return false;
    const std::scoped_lock lock(m_mutex);
    const auto closed = std::ranges::partition_point(m_closed, [&](const auto& old) { return old.second <= from; });
    return closed != m_closed.end() && closed->first <= to;
}

bool Windows::setProfiling(bool on)
{
    const std::scoped_lock lock(m_mutex);
    const std::uint64_t time = now();
    if (!m_settings.profilerRange || on == m_profiling || isOver(time))
        return false;
    m_profiling = on;
    if (on) {
        m_from = std::max(time, m_settings.from);
        m_to = UINT64_MAX;
    } else {
        if (m_closed.size() == rememberedWindows)
            m_closed.pop_front();
        if (m_from < time)
            m_closed.emplace_back(m_from, time);
        m_to = time;
    }
    ++windowChanges;
    return true;
}

void Windows::stop()
{
    m_end = std::min(m_end.load(), now());
    ++windowChanges;
}

void Windows::resetAfterFork()
{
    new (&m_mutex) std::mutex;
    new (&m_closed) decltype(m_closed);
}

} // namespace warpline::collector
