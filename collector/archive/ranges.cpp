#include "collector/archive/ranges.h"

#include "collector/archive/lane_packing.h"

#include <utility>

namespace warpline::archive {

using namespace journal;

FreeRanges::FreeRanges(const RecordedProcess& process)
    : m_process(process)
{
    const auto hasRanges = [](const RecordedThread& thread) {
        return thread.kinds[RangeBegin::kind] || thread.kinds[FreeRangeBegin::kind] || thread.kinds[RangeEnd::kind];
    };
    for (const RecordedThread& thread : process.threads) {
        if (hasRanges(thread))
            findUnnested(thread);
    }
    std::map<std::uint64_t, Range> ranges;
    for (const RecordedThread& thread : process.threads) {
        if (!m_numbers.empty() && hasRanges(thread))
            gather(thread, ranges);
    }
    for (auto& [number, range] : ranges) {
        // It keeps to the window of its begin, or else to that of its end.
        const Interval* window = process.windowAt(range.time.from != 0 ? range.time.from : range.time.to);
        range.time.from = std::max(range.time.from, window->from);
        range.time.to = range.time.to == 0 ? window->to : std::clamp(range.time.to, range.time.from, window->to);
        m_ranges.push_back(std::move(range));
    }
    std::ranges::stable_sort(m_ranges, {},
                             [](const Range& range) { return std::pair(range.time.from, ~range.time.to); });
}

void FreeRanges::findUnnested(const RecordedThread& thread)
{
    constexpr std::uint64_t call = UINT64_MAX;
    std::vector<std::uint64_t> stack; // Of ranges and calls.
    std::unordered_set<std::uint64_t> closedByWindow;
    const Interval* window = nullptr;
    thread.journal.forEach([&](RecordView record) {
        const Interval* current = isEvent(record.kind()) ? m_process.windowAt(timeOf(record)) : nullptr;
        if (!current)
            return;
        if (std::exchange(window, current) != current) {
            closedByWindow.insert(stack.begin(), stack.end());
            stack.clear();
        }
        const std::uint64_t range = record.as<RangeEnd>().range;
        if (record.kind() == Enter::kind || record.kind() == RangeBegin::kind) {
            stack.push_back(record.kind() == Enter::kind ? call : range);
        } else if (record.kind() == FreeRangeBegin::kind) {
            m_numbers.insert(range);
        } else if (record.kind() == Leave::kind || record.kind() == TeamWait::kind) {
            for (; !stack.empty() && stack.back() != call; stack.pop_back())
                m_numbers.insert(stack.back());
            if (!stack.empty())
                stack.pop_back();
        } else if (record.kind() == RangeEnd::kind && !stack.empty() && stack.back() == range) {
            stack.pop_back();
        } else if (record.kind() == RangeEnd::kind && !closedByWindow.erase(range)) {
            m_numbers.insert(range);
            std::erase(stack, range);
        }
    });
}

void FreeRanges::gather(const RecordedThread& thread, std::map<std::uint64_t, Range>& ranges) const
{
    Range* begun = nullptr;
    thread.journal.forEach([&](RecordView record) {
        const Kind kind = record.kind();
        if (!isEvent(kind) || !m_process.windowAt(timeOf(record)))
            return;
        if (kind == Value::kind && begun)
            begun->values.push_back(record);
        if (kind != Value::kind)
            begun = nullptr;
        const auto edge = record.as<RangeEnd>();
        if ((kind != RangeBegin::kind && kind != FreeRangeBegin::kind && kind != RangeEnd::kind)
            || !contains(edge.range))
            return;
        Range& range = ranges[edge.range];
        (kind == RangeEnd::kind ? range.time.to : range.time.from) = edge.time;
        if (edge.head.id != 0)
            range.region = RegionId{edge.head.id};
        if (kind != RangeEnd::kind)
            begun = &range;
    });
}

void FreeRanges::write(Otf2Writer& writer, OTF2_LocationRef location, Interval& span) const
{
    std::vector<const Range*> named;
    for (const Range& range : m_ranges) {
        if (range.region != RegionId::None)
            named.push_back(&range);
    }
    const auto lanes = packIntoLanes(named, [](const Range* range) { return range->time; });
    for (const auto& lane : lanes) {
        EventStream stream(m_process, writer, &lane == &lanes.front() ? location : writer.addLane(location));
        for (const Range* range : lane) {
            stream.enter(stream.referenceOf(range->region), range->time.from);
            for (const RecordView value : range->values)
                stream.value(value, range->time.from);
            stream.leave(stream.referenceOf(range->region), range->time.to);
        }
        stream.close(span);
    }
}

} // namespace warpline::archive
