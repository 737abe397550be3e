#include "model/analysis/wait_totals.h"

#include "model/analysis/kept_result.h"

#include <algorithm>

namespace warpline {

WaitTotals::WaitTotals(const Trace& trace, const std::stop_token& stop)
    : m_waits(queryWaitStates(trace, stop))
    , m_totals(trace.definitions().locations.size())
{
    for (std::size_t i = 0; i < m_totals.size(); ++i) {
        throwIfStopped(stop);
        const auto location = static_cast<LocationId>(i);
        const std::size_t count = m_waits.size(location);
        m_empty = m_empty && count == 0;
        m_totals[i].reserve(count + 1);
        Nanoseconds total{};
        Nanoseconds reached{};
        for (std::size_t number = 0; number < count; ++number) {
            const TimeRange wait = m_waits.at(location, number).range;
            reached = std::max(reached, wait.from);
            m_totals[i].push_back(total - (reached - wait.from));
            total += std::max(reached, wait.to) - reached;
            reached = std::max(reached, wait.to);
        }
        m_totals[i].push_back(total);
    }
}

Nanoseconds WaitTotals::before(LocationId location, Nanoseconds time) const
{
    const std::size_t begun = m_waits.near(location, {{}, time}).second;
    if (begun == 0)
        return {};
    // From the start of the last wait, the total rises with the clock until it is what the next wait finds.
    const std::vector<Nanoseconds>& totals = m_totals[indexOf(location)];
    return std::min(totals[begun - 1] + time - m_waits.at(location, begun - 1).range.from, totals[begun]);
}

std::shared_ptr<const WaitTotals> queryWaitTotals(const Trace& trace, const std::stop_token& stop)
{
    return keptResult<WaitTotals>(trace, stop, [&] { return WaitTotals(trace, stop); });
}

} // namespace warpline
