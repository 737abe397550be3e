// What a host thread did during a range of time. For the analyses' own use.
#pragma once

#include "model/index/lane.h"

#include <unordered_map>

namespace warpline {

/// A time in which one function stays on top of a lane's stack.
struct HostStretch {
    FunctionId function = FunctionId::None;
    TimeRange range;
    LaneId lane;
    std::uint64_t endRecord = 0;

    /// Empty outside all calls.
    std::optional<CallId> call(const Index& index) const
    {
        if (function == FunctionId::None)
            return std::nullopt;
        const auto record = Lane(index, lane).opening(endRecord);
        return record ? std::optional(CallId{lane, *record}) : std::nullopt;
    }
};

/// Keeps the readers of the threads that it has seen. Each worker thread needs its own.
class HostReader {
public:
    explicit HostReader(const Index& index)
        : m_index(index)
    {
    }

    const Lane& lane(LocationId thread) { return m_lanes.try_emplace(thread, m_index, LaneId{thread}).first->second; }

    /// Calls visit(stretch) for stretches that add up to `range`. None is empty.
    template <class Visit>
    void stretches(LocationId thread, TimeRange range, Visit&& visit)
    {
        const Lane& records = lane(thread);
        std::uint64_t record = records.times.lowerBound(storedTime(range.from));
        for (Nanoseconds now = range.from; now < range.to; ++record) {
            const Nanoseconds end
                = record < records.size() ? std::min(Nanoseconds(records.times[record]), range.to) : range.to;
            if (end > now) {
                const FunctionId top = record > 0 ? records.functionAfter(record - 1) : FunctionId::None;
                visit(HostStretch{top, {now, end}, {thread}, record});
            }
            now = end;
        }
    }

private:
    const Index& m_index;
    std::unordered_map<LocationId, Lane> m_lanes;
};

/// Sums stretches by function.
struct StretchTotals {
    struct Entry {
        Nanoseconds total{};
        HostStretch longest;
    };

    void add(const HostStretch& stretch, Nanoseconds time)
    {
        Entry& entry = entries[stretch.function];
        entry.total += time;
        if (stretch.range.length() > entry.longest.range.length())
            entry.longest = stretch;
    }

    void add(const StretchTotals& other)
    {
        for (const auto& [function, entry] : other.entries)
            add(entry.longest, entry.total);
    }

    std::vector<Entry> largestFirst() const
    {
        std::vector<Entry> sorted;
        sorted.reserve(entries.size());
        for (const auto& [function, entry] : entries)
            sorted.push_back(entry);
        std::ranges::sort(sorted, {},
                          [](const Entry& entry) { return std::pair(-entry.total, entry.longest.function); });
        return sorted;
    }

    std::unordered_map<FunctionId, Entry> entries;
};

} // namespace warpline
