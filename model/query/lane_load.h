// Three ways to add one lane's exclusive time to slices. For the queries' own use.
#pragma once

#include "model/index/lane.h"
#include "model/query/query_progress.h"
#include "model/query/scope.h"
#include "model/query/time_slices.h"

namespace warpline {

/// Time by slice and slot. A stretch costs the same however many slices it covers.
class SliceTimes {
public:
    SliceTimes(const TimeSlices& slices, std::size_t slotCount)
        : m_slices(slices)
        , m_slotCount(slotCount)
        , m_times(slices.size() * slotCount)
        , m_coverSteps(m_times.size())
        , m_current(slices[0])
    {
    }

    void addToSlice(std::size_t slice, std::size_t slot, std::uint64_t time)
    {
        m_times[slice * m_slotCount + slot] += time;
    }

    void add(std::size_t slot, Nanoseconds from, Nanoseconds to)
    {
        if (from >= m_current.from && to <= m_current.to)
            addToSlice(m_slice, slot, (to - from).count());
        else
            addAcross(slot, std::max(from, m_slices.whole().from), std::min(to, m_slices.whole().to));
    }

    /// Adds the time of slot i + 1 to sums[i].
    void addTo(std::vector<std::vector<double>>& sums) const
    {
        for (std::size_t slot = 1; slot < m_slotCount; ++slot) {
            std::int64_t cover = 0;
            for (std::size_t x = 0; x < m_slices.size(); ++x) {
                cover += m_coverSteps[x * m_slotCount + slot];
                sums[slot - 1][x] += static_cast<double>(m_times[x * m_slotCount + slot])
                    + static_cast<double>(cover) * static_cast<double>(m_slices[x].length().count());
            }
        }
    }

private:
    void addAcross(std::size_t slot, Nanoseconds from, Nanoseconds to)
    {
        if (to <= from)
            return;
        const std::size_t first = m_current.contains(from) ? m_slice : m_slices.at(from);
        const bool next = first + 1 < m_slices.size() && m_slices[first + 1].contains(to);
        m_slice = next ? first + 1 : m_slices.at(to);
        m_current = m_slices[m_slice];
        addToSlice(first, slot, (std::min(to, m_slices[first].to) - from).count());
        if (first == m_slice)
            return;
        addToSlice(m_slice, slot, (to - m_current.from).count());
        ++m_coverSteps[(first + 1) * m_slotCount + slot];
        --m_coverSteps[m_slice * m_slotCount + slot];
    }

    const TimeSlices& m_slices;
    std::size_t m_slotCount;
    std::vector<std::uint64_t> m_times;
    std::vector<std::int64_t> m_coverSteps; ///< The change in the number of stretches that cover a whole slice.
    std::size_t m_slice = 0;
    TimeRange m_current;
};

struct LaneLoad {
    const Index& index;
    const Lane& lane;
    const TimeSlices& slices;
    const std::vector<std::uint32_t>& slotOf; ///< By the lane's number for a function.
    const QueryProgress& progress;
    SliceTimes& times;

    void addRecords(std::uint64_t first, std::uint64_t last) const
    {
        Nanoseconds since = slices.whole().from;
        std::uint32_t slot = first == 0 ? 0 : slotOf[topOf(lane.codes[first - 1])];
        for (std::uint64_t record = first; record < last; record += pageSize) {
            progress.advance(0);
            lane.scan(record, std::min(last, record + pageSize), [&](std::uint64_t time, std::uint64_t code) {
                times.add(slot, std::exchange(since, Nanoseconds(time)), Nanoseconds(time));
                slot = slotOf[topOf(code)];
            });
        }
        times.add(slot, since, slices.whole().to);
    }

    /// Takes the running totals at each edge of a slice, and subtracts them.
    void addFromCheckpoints(std::size_t slotCount) const
    {
        const auto checkpoints = index.read(lane.layout.checkpoints);
        const ColumnReader exclusive = index.read(lane.layout.totals).column(&TotalsRow::exclusive);
        std::vector<std::uint64_t> totals(slotCount);
        std::vector<std::uint64_t> before(slotCount);
        CheckpointRow at{};
        for (std::size_t x = 0; x <= slices.size(); ++x) {
            progress.advance(0);
            const std::uint64_t edge = storedTime(x < slices.size() ? slices[x].from : slices.whole().to);
            const std::uint64_t record = lane.times.lowerBound(edge);
            const std::uint64_t after = checkpoints.column(&CheckpointRow::record).lowerBound(record + 1);
            if (after > 0 && checkpoints[after - 1].record > at.record) {
                at = checkpoints[after - 1];
                std::ranges::fill(totals, 0);
                for (std::uint64_t number = 0; number < at.functions; ++number)
                    totals[slotOf[number]] += exclusive[at.firstTotals + number];
            }
            std::uint64_t since = at.time;
            std::uint32_t top = at.top;
            lane.scan(at.record, record, [&](std::uint64_t time, std::uint64_t code) {
                totals[slotOf[top]] += time - std::exchange(since, time);
                top = topOf(code);
            });
            totals[slotOf[top]] += edge - since;
            at = {record, edge, top};
            for (std::size_t slot = 1; slot < slotCount && x > 0; ++slot)
                times.addToSlice(x - 1, slot, totals[slot] - before[slot]);
            before = totals;
        }
    }

    /// Whether a call counts is known only at its end. Its stretches wait for that, unless they become many.
    void addByDuration(std::uint64_t first, std::uint64_t last, const Bounds<Nanoseconds>& duration) const
    {
        struct Frame {
            std::uint64_t record, start, slot, firstWaiting;
        };
        std::vector<Frame> stack(lane.depthBefore(first));
        for (std::uint64_t depth = stack.size(), record = first; depth-- > 0;) {
            record = *lane.opening(record);
            stack[depth] = {record, lane.times[record], slotOf[topOf(lane.codes[record])], 0};
        }
        std::vector<TimeRange> waiting;
        const auto settle = [&](std::uint64_t end) {
            const Frame& frame = stack.back();
            if (duration.contains(Nanoseconds(end - frame.start))) {
                for (std::size_t i = frame.firstWaiting; i < waiting.size(); ++i)
                    times.add(frame.slot, waiting[i].from, waiting[i].to);
            }
            waiting.resize(frame.firstWaiting);
        };
        const auto settleEarly = [&] { settle(lane.times[lane.closing(stack.back().record)]); };
        Nanoseconds since = slices.whole().from;
        const auto advanceTo = [&](Nanoseconds time) {
            if (!stack.empty() && stack.back().slot != 0) {
                waiting.push_back({since, time});
                if (waiting.size() - stack.back().firstWaiting >= 256)
                    settleEarly();
            }
            since = time;
        };
        for (std::uint64_t record = first; record < last;) {
            progress.advance(0);
            lane.scan(record, std::min(last, record + pageSize), [&](std::uint64_t time, std::uint64_t code) {
                advanceTo(Nanoseconds(time));
                if (pushes(code)) {
                    stack.push_back({record, time, slotOf[topOf(code)], waiting.size()});
                } else {
                    settle(time);
                    stack.pop_back();
                }
                ++record;
            });
        }
        for (advanceTo(slices.whole().to); !stack.empty(); stack.pop_back())
            settleEarly();
    }
};

} // namespace warpline
