#include "model/query/functions.h"

#include "model/query/call_scanner.h"
#include "model/query/first_stretches.h"
#include "model/query/share_queries.h"
#include "model/query/totals_cursor.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for_each.h>

namespace warpline {
namespace {

/// Visits the function of each call that began before `first` and ends at that record's time, `from`.
template <class Visit>
void visitCallsEndingAt(const Lane& lane, std::uint64_t first, std::uint64_t from, Visit&& visit)
{
    std::vector<bool> beganHere;
    for (std::uint64_t record = first; record > 0 && record < lane.size() && lane.times[record] == from; ++record) {
        const RecordKind kind = kindOf(lane.codes[record]);
        if (pushes(indexOf(kind))) {
            beganHere.push_back(kind == RecordKind::Enter);
            continue;
        }
        if (kind == RecordKind::Leave && (beganHere.empty() || !beganHere.back()))
            visit(lane.functionAfter(record - 1));
        if (!beganHere.empty())
            beganHere.pop_back();
    }
}

void addLaneTotals(const Index& index, LaneId id, TimeRange range, std::vector<FunctionStatistics>& sums)
{
    const Lane lane(index, id);
    const auto [first, last] = rowsIn(lane.times, range);
    TotalsCursor cursor(index, lane);
    const auto add = [&](Nanoseconds edge, std::int64_t sign) {
        for (std::uint32_t number = 1; number < lane.functions.size(); ++number) {
            const TotalsRow row = cursor.totals.at(number, storedTime(edge));
            FunctionStatistics& sum = sums[indexOf(lane.functions[number].id)];
            sum.calls += sign > 0 ? row.calls : row.open - row.calls;
            sum.inclusive += sign * Nanoseconds(row.inclusive);
            sum.exclusive += sign * Nanoseconds(row.exclusive);
        }
    };
    cursor.moveTo(first);
    add(range.from, -1);
    cursor.moveTo(last);
    add(range.to, 1);
    visitCallsEndingAt(lane, first, storedTime(range.from), [&](FunctionId f) { --sums[indexOf(f)].calls; });
}

/// The totals know nothing of lengths, so this replays every call.
void addCallsOfLength(const Index& index, LaneId lane, const Scope& scope, const QueryProgress& progress,
                      std::vector<FunctionStatistics>& sums)
{
    struct OpenCall {
        Nanoseconds inclusiveBefore;
        Nanoseconds inChildren;
    };
    std::vector<OpenCall> stack(1);
    FirstStretches firstStretches(index, lane, scope.range);
    const auto enter = [&](const Call& call) { stack.push_back({sums[indexOf(call.function)].inclusive, {}}); };
    const auto leave = [&](const Call& call) {
        const OpenCall open = stack.back();
        const Nanoseconds time = std::min(call.end, scope.range.to) - std::max(call.start, scope.range.from);
        stack.pop_back();
        stack.back().inChildren += time;
        if (!scope.filter.duration.contains(call.duration()))
            return;
        FunctionStatistics& sum = sums[indexOf(call.function)];
        sum.calls += firstStretches.has(call);
        sum.exclusive += time - open.inChildren;
        // This replaces what recursive calls inside it have added.
        sum.inclusive = open.inclusiveBefore + time;
    };
    scanCalls(index, lane, scope.range, progress, enter, leave);
}

} // namespace

std::vector<FunctionStatistics> functionsOfShare(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    if (storedTime(scope.range.to) <= storedTime(scope.range.from))
        return {};
    tbb::enumerable_thread_specific<std::vector<FunctionStatistics>> parts(definitions.functions.size());
    const std::vector<LaneId> lanes = lanesOf(definitions, locationsInShare(trace, scope.filter));
    const bool scans = scope.filter.duration.isSet();
    const QueryProgress progress(stop, scans ? recordsIn(trace.index(), lanes, scope.range) : lanes.size());
    tbb::parallel_for_each(lanes, [&](LaneId lane) {
        progress.advance(scans ? 0 : 1);
        if (scans)
            addCallsOfLength(trace.index(), lane, scope, progress, parts.local());
        else
            addLaneTotals(trace.index(), lane, scope.range, parts.local());
    });

    std::vector<FunctionStatistics> rows;
    for (const std::vector<FunctionStatistics>& part : parts) {
        for (std::size_t i = 0; i < part.size(); ++i) {
            if (part[i] != FunctionStatistics{})
                rows.push_back({static_cast<FunctionId>(i), part[i].calls, part[i].inclusive, part[i].exclusive});
        }
    }
    return rows;
}

std::vector<FunctionStatistics> queryFunctions(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryFunctions, trace, scope, stop);
    const std::vector<bool> matching = matchingFunctions(trace.definitions(), scope.filter);
    std::vector<FunctionStatistics> rows(matching.size());
    for (const FunctionStatistics& more : joined(askShards(functionsOfShare, trace, scope, stop))) {
        FunctionStatistics& sum = rows[indexOf(more.function)];
        sum = {more.function, sum.calls + more.calls, sum.inclusive + more.inclusive, sum.exclusive + more.exclusive};
    }
    std::erase_if(rows, [&](const FunctionStatistics& sum) {
        return (sum.calls == 0 && sum.inclusive <= Nanoseconds{0}) || !matching[indexOf(sum.function)];
    });
    std::ranges::stable_sort(rows, std::greater{}, &FunctionStatistics::exclusive);
    return rows;
}

} // namespace warpline
