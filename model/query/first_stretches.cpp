#include "model/query/first_stretches.h"

#include "model/index/lane.h"

#include <algorithm>

namespace warpline {

FirstStretches::FirstStretches(const Index& index, LaneId lane, TimeRange range)
    : m_index(index)
    , m_lane(lane)
    , m_range(range)
{
}

bool FirstStretches::resumesFirst(std::uint64_t record)
{
    if (!m_records) {
        // The index does not name tasks. One that resumes is new to the window unless its function was suspended in it.
        m_records.emplace();
        const Lane lane(m_index, m_lane);
        const auto rows = rowsIn(lane.times, m_range);
        std::vector<std::uint64_t> suspended(lane.functions.size());
        std::uint32_t top = rows.first > 0 ? topOf(lane.codes[rows.first - 1]) : 0;
        std::uint64_t next = rows.first;
        std::uint64_t begunInside = 0;
        lane.scan(rows.first, rows.second, [&](std::uint64_t time, std::uint64_t code) {
            if (kindOf(code) == RecordKind::Suspend && (time > storedTime(m_range.from) || begunInside > 0))
                ++suspended[top];
            top = topOf(code);
            if (kindOf(code) == RecordKind::Resume && suspended[top] == 0)
                m_records->push_back(next);
            else if (kindOf(code) == RecordKind::Resume)
                --suspended[top];
            begunInside = pushes(code) ? begunInside + 1 : begunInside - (begunInside > 0);
            ++next;
        });
    }
    return std::ranges::binary_search(*m_records, record);
}

} // namespace warpline
