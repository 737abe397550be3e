// Reads a lane's running totals from its checkpoints. For the queries' own use.
#pragma once

#include "model/index/lane.h"
#include "model/index/totals.h"

namespace warpline {

/// A lane's totals before some record, which only moves forward.
class TotalsCursor {
public:
    TotalsCursor(const Index& index, const Lane& lane)
        : m_index(index)
        , m_lane(lane)
    {
        totals.rows.resize(lane.functions.size());
    }

    void moveTo(std::uint64_t record)
    {
        const auto checkpoints = m_index.read(m_lane.layout.checkpoints);
        const std::uint64_t after = record == 0 ? 0 : checkpoints.column(&CheckpointRow::record).lowerBound(record + 1);
        if (after > 0 && checkpoints[after - 1].record > m_record) {
            const CheckpointRow checkpoint = checkpoints[after - 1];
            m_record = checkpoint.record;
            totals.time = checkpoint.time;
            totals.top = checkpoint.top;
            m_index.read(m_lane.layout.totals)
                .scan(checkpoint.firstTotals, checkpoint.firstTotals + checkpoint.functions,
                      [&](std::uint64_t i, const TotalsRow& row) { totals.load(i - checkpoint.firstTotals, row); });
        }
        Totals local = std::move(totals);
        m_lane.scan(m_record, record, [&](std::uint64_t time, std::uint64_t code) { local.advance(time, code); });
        totals = std::move(local);
        m_record = record;
    }

    Totals totals;

private:
    const Index& m_index;
    const Lane& m_lane;
    std::uint64_t m_record = 0;
};

/// Calls visit(function, inclusive, exclusive) for each function of a lane, with its times in `range`.
template <class Visit>
void visitTimesIn(const Index& index, const Lane& lane, TimeRange range, Visit&& visit)
{
    const auto rows = rowsIn(lane.times, range);
    TotalsCursor cursor(index, lane);
    cursor.moveTo(rows.first);
    const Totals start = cursor.totals;
    cursor.moveTo(rows.second);
    for (std::uint32_t number = 1; number < lane.functions.size(); ++number) {
        const TotalsRow before = start.at(number, storedTime(range.from));
        const TotalsRow after = cursor.totals.at(number, storedTime(range.to));
        visit(lane.functions[number].id, Nanoseconds(after.inclusive - before.inclusive),
              Nanoseconds(after.exclusive - before.exclusive));
    }
}

} // namespace warpline
