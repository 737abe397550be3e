#include "model/analysis/critical/stream_work.h"

#include <algorithm>

namespace warpline::critical {

StreamWork::StreamWork(const Index& index, LocationId location, const QueryProgress& progress)
    : m_reader(index, location)
{
    Block starts;
    Block durations;
    Block kinds;
    Block calls;
    std::uint64_t lastEnd = 0;
    std::uint32_t last = 0;
    for (std::uint64_t block = 0; block < blocksOf(m_reader.rows.size()); ++block) {
        if (block % pageBlocks == 0)
            progress.advance(0);
        const std::size_t count = m_reader.rows.column(&OperationRow::start).readBlock(block, starts);
        m_reader.rows.column(&OperationRow::duration).readBlock(block, durations);
        m_reader.rows.column(&OperationRow::kind).readBlock(block, kinds);
        m_reader.rows.column(&OperationRow::call1).readBlock(block, calls);
        for (std::size_t i = 0; i < count; ++i) {
            if (kinds[i] == indexOf(OperationKind::Other) || calls[i] == 0)
                continue;
            if (starts[i] + durations[i] >= lastEnd) {
                lastEnd = starts[i] + durations[i];
                last = static_cast<std::uint32_t>(m_rows.size());
            }
            m_rows.push_back(static_cast<std::uint32_t>(block * blockSize + i));
            m_lastToEnd.push_back(last);
        }
    }
}

GpuWork StreamWork::at(std::size_t number) const
{
    const Nanoseconds start(field(&OperationRow::start, number));
    return {this, number, {start, start + Nanoseconds(field(&OperationRow::duration, number))}};
}

CallId StreamWork::call(std::size_t number) const
{
    return {{location(), static_cast<std::uint32_t>(field(&OperationRow::lane, number))},
            field(&OperationRow::call1, number) - 1};
}

bool StreamWork::isCopy(std::size_t number) const
{
    return field(&OperationRow::kind, number) == indexOf(OperationKind::Copy);
}

std::optional<CallId> StreamWork::launch(std::size_t number) const
{
    const LinkRow link = knowsLaunches() ? m_reader.links[m_rows[number]] : LinkRow{};
    return storedCall(link.location1 - 1, link.call1);
}

Nanoseconds StreamWork::launchTime(std::size_t number) const
{
    const LinkRow link = knowsLaunches() ? m_reader.links[m_rows[number]] : LinkRow{};
    return Nanoseconds(link.call1 ? link.time : field(&OperationRow::start, number));
}

std::optional<GpuWork> StreamWork::ofRow(std::uint64_t row) const
{
    const auto found = std::ranges::lower_bound(m_rows, row);
    return found != m_rows.end() && *found == row ? std::optional(at(found - m_rows.begin())) : std::nullopt;
}

std::optional<GpuWork> StreamWork::ofCall(CallId id, Nanoseconds start) const
{
    for (std::size_t number = startedBefore(start); number < size() && at(number).range.from == start; ++number) {
        if (call(number) == id)
            return at(number);
    }
    return std::nullopt;
}

std::size_t StreamWork::startedBefore(Nanoseconds time) const
{
    const std::uint64_t row = m_reader.rows.column(&OperationRow::start).lowerBound(storedTime(time));
    return size() == m_reader.rows.size() ? row : std::ranges::lower_bound(m_rows, row) - m_rows.begin();
}

std::size_t StreamWork::launchedBefore(Nanoseconds time) const
{
    // By hand: unknown launches can break the order that the library's bisection requires.
    std::size_t low = 0;
    for (std::size_t high = size(); low < high;) {
        const std::size_t middle = low + (high - low) / 2;
        if (launchTime(middle) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

std::optional<GpuWork> StreamWork::lastOf(std::size_t count) const
{
    return count == 0 ? std::nullopt : std::optional(at(m_lastToEnd[count - 1]));
}

std::optional<GpuWork> StreamWork::lastOf(std::size_t count, Nanoseconds limit) const
{
    constexpr std::size_t mostOverlapping = 128;
    std::optional<GpuWork> best;
    count = std::min(count, startedBefore(limit));
    for (std::size_t steps = 0; count > 0 && steps < mostOverlapping; --count, ++steps) {
        if (const auto last = lastOf(count); last->range.to <= limit)
            return laterOf(best, last);
        if (const GpuWork work = at(count - 1); work.range.to <= limit)
            best = laterOf(best, work);
    }
    return best;
}

void StreamWork::addAwaited(Nanoseconds time, const GpuWork& awaited)
{
    if (m_awaited.empty() || awaited.range.to > m_awaited.back().second.range.to)
        m_awaited.emplace_back(time, awaited);
}

std::optional<GpuWork> StreamWork::awaitedBefore(Nanoseconds time) const
{
    const auto after = std::ranges::partition_point(m_awaited, [&](const auto& entry) { return entry.first < time; });
    return after == m_awaited.begin() ? std::nullopt : std::optional(after[-1].second);
}

} // namespace warpline::critical
