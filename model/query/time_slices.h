// A range cut into slices of whole nanoseconds, so that sums over them are exact.
#pragma once

#include "model/trace/ids.h"

#include <algorithm>
#include <vector>

namespace warpline {

class TimeSlices {
public:
    TimeSlices()
        : TimeSlices({}, 0)
    {
    }

    /// There are fewer than `wanted` if the range has fewer nanoseconds.
    TimeSlices(TimeRange range, int wanted)
    {
        const std::int64_t length = range.length().count();
        const std::int64_t count = std::max<std::int64_t>(std::min<std::int64_t>(wanted, length), 0);
        m_edges.push_back(range.from);
        for (std::int64_t i = 1; i <= count; ++i)
            m_edges.push_back(range.from + Nanoseconds(length / count * i + length % count * i / count));
    }

    std::size_t size() const { return m_edges.size() - 1; }
    TimeRange operator[](std::size_t slice) const { return {m_edges[slice], m_edges[slice + 1]}; }
    TimeRange whole() const { return {m_edges.front(), m_edges.back()}; }

    /// Times outside the range give the first or last slice. There must be one.
    std::size_t at(Nanoseconds time) const
    {
        return std::upper_bound(m_edges.begin() + 1, m_edges.end() - 1, time) - m_edges.begin() - 1;
    }

private:
    std::vector<Nanoseconds> m_edges;
};

} // namespace warpline
