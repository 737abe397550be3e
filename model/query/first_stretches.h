// Counts a suspended task once in a scan of calls. For the queries' own use.
#pragma once

#include "model/query/calls.h"

#include <optional>
#include <vector>

namespace warpline {

/// Tells which stretch of a suspended task is its first in a window: that one counts as the call.
class FirstStretches {
public:
    FirstStretches(const Index& index, LaneId lane, TimeRange range);
    bool has(const Call& call) { return !call.resumed || call.start < m_range.from || resumesFirst(call.id.record); }

private:
    bool resumesFirst(std::uint64_t record);

    const Index& m_index;
    LaneId m_lane;
    TimeRange m_range;
    std::optional<std::vector<std::uint64_t>> m_records;
};

} // namespace warpline
