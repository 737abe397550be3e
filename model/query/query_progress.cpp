#include "model/query/query_progress.h"

#include "model/trace/errors.h"

#include <algorithm>
#include <mutex>
#include <vector>

namespace warpline {
namespace {

struct WatchedToken {
    std::stop_token stop;
    std::shared_ptr<QueryProgress::Count> count;
};

std::mutex watchedTokensMutex;
std::vector<WatchedToken> watchedTokens;

} // namespace

QueryProgress::QueryProgress(std::stop_token stop, std::uint64_t total)
    : m_stop(std::move(stop))
{
    if (!m_stop.stop_possible())
        return;
    const std::scoped_lock lock(watchedTokensMutex);
    if (const auto found = std::ranges::find(watchedTokens, m_stop, &WatchedToken::stop);
        found != watchedTokens.end()) {
        m_count = found->count;
        m_count->done = 0;
        m_count->total = total;
    }
}

void QueryProgress::advance(std::uint64_t amount) const
{
    throwIfStopped(m_stop);
    if (m_count)
        m_count->done.fetch_add(amount, std::memory_order_relaxed);
}

ProgressWatch::ProgressWatch(std::stop_token stop)
    : m_count(std::make_shared<QueryProgress::Count>())
{
    const std::scoped_lock lock(watchedTokensMutex);
    watchedTokens.push_back({std::move(stop), m_count});
}

ProgressWatch::~ProgressWatch()
{
    const std::scoped_lock lock(watchedTokensMutex);
    std::erase_if(watchedTokens, [this](const WatchedToken& token) { return token.count == m_count; });
}

std::optional<double> ProgressWatch::share() const
{
    const auto total = static_cast<double>(m_count->total.load());
    return total > 0 ? std::optional(std::min(static_cast<double>(m_count->done.load()) / total, 1.0)) : std::nullopt;
}

} // namespace warpline
