// Replays the calls of a lane, for the queries that no summary in the index answers. The cost follows the records.
#pragma once

#include "model/index/lane.h"
#include "model/query/calls.h"
#include "model/query/query_progress.h"

namespace warpline {

/// What scanCalls() adds to a progress for these lanes.
inline std::uint64_t recordsIn(const Index& index, const std::vector<LaneId>& lanes, TimeRange range)
{
    std::uint64_t records = 0;
    for (const LaneId lane : lanes) {
        const auto rows = rowsIn(index.read(index[lane].times), range);
        records += rows.second - rows.first;
    }
    return records;
}

/// Calls enter(call) and leave(call), properly nested, for each call that overlaps `range`. Calls are not clipped, and
/// only `leave` is told the end.
template <class Enter, class Leave>
void scanCalls(const Index& index, LaneId id, TimeRange range, const QueryProgress& progress, Enter&& enter,
               Leave&& leave)
{
    if (range.to <= range.from)
        return;
    const Lane lane(index, id);
    const auto rows = rowsIn(lane.times, range);
    const auto callAt = [&](std::uint64_t record, std::uint64_t time, std::uint64_t code, std::size_t depth) {
        return Call{{id, record},      lane.functions[topOf(code)].id,    Nanoseconds(time),
                    Nanoseconds(time), static_cast<std::uint32_t>(depth), kindOf(code) == RecordKind::Resume};
    };
    std::vector<Call> stack(lane.depthBefore(rows.first));
    for (std::uint64_t depth = stack.size(), record = rows.first; depth-- > 0;) {
        record = *lane.opening(record);
        stack[depth] = callAt(record, lane.times[record], lane.codes[record], depth);
    }
    // Those that end just as the range starts are outside it.
    std::size_t inside = stack.size();
    while (inside > 0 && Nanoseconds(lane.times[lane.closing(stack[inside - 1].id.record)]) <= range.from)
        --inside;
    for (std::size_t depth = 0; depth < inside; ++depth)
        enter(std::as_const(stack[depth]));

    const auto pop = [&](std::uint64_t time) {
        Call& call = stack.back();
        call.end = Nanoseconds(time);
        if (call.end > range.from || call.start >= range.from)
            leave(std::as_const(call));
        stack.pop_back();
    };
    constexpr std::uint64_t stride = 1 << 15;
    for (std::uint64_t record = rows.first; record < rows.second;) {
        const std::uint64_t count = std::min(stride, rows.second - record);
        progress.advance(count);
        lane.scan(record, record + count, [&](std::uint64_t time, std::uint64_t code) {
            if (pushes(code))
                enter(std::as_const(stack.emplace_back(callAt(record, time, code, stack.size()))));
            else
                pop(time);
            ++record;
        });
    }
    while (!stack.empty())
        pop(lane.times[lane.closing(stack.back().id.record)]);
}

/// Calls visit(call, exclusive) as each of those calls ends, with the time in `range` for which it is innermost.
template <class Visit>
void scanExclusiveTimes(const Index& index, LaneId id, TimeRange range, const QueryProgress& progress, Visit&& visit)
{
    std::vector<Nanoseconds> inCallees(1);
    const auto enter = [&](const Call&) { inCallees.emplace_back(); };
    scanCalls(index, id, range, progress, enter, [&](const Call& call) {
        const Nanoseconds inside = std::min(call.end, range.to) - std::max(call.start, range.from);
        visit(call, inside - inCallees.back());
        inCallees.pop_back();
        inCallees.back() += inside;
    });
}

} // namespace warpline
