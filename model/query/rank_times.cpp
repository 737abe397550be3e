#include "model/query/rank_times.h"

#include "model/query/call_scanner.h"
#include "model/query/forwarding.h"
#include "model/query/totals_cursor.h"

#include <tbb/parallel_for.h>

#include <numeric>
#include <unordered_map>

namespace warpline {
namespace {

Nanoseconds laneTimeFromTotals(const Index& index, LaneId id, TimeRange range, const std::vector<bool>& wanted,
                               bool inclusive)
{
    Nanoseconds total{};
    visitTimesIn(index, Lane(index, id), range, [&](FunctionId function, Nanoseconds whole, Nanoseconds own) {
        if (wanted[indexOf(function)])
            total += inclusive ? whole : own;
    });
    return total;
}

Nanoseconds laneTimeFromCalls(const Index& index, LaneId id, const Scope& scope, const std::vector<bool>& wanted,
                              bool inclusive, const QueryProgress& progress)
{
    Nanoseconds total{};
    if (!inclusive) {
        scanExclusiveTimes(index, id, scope.range, progress, [&](const Call& call, Nanoseconds own) {
            if (wanted[indexOf(call.function)] && scope.filter.duration.contains(call.duration()))
                total += own;
        });
        return total;
    }
    // For each function, what its calls inside open ones have added.
    std::unordered_map<FunctionId, std::vector<Nanoseconds>> added;
    const auto enter = [&](const Call& call) {
        if (wanted[indexOf(call.function)])
            added[call.function].emplace_back();
    };
    const auto leave = [&](const Call& call) {
        if (!wanted[indexOf(call.function)])
            return;
        std::vector<Nanoseconds>& open = added[call.function];
        const Nanoseconds inside = std::min(call.end, scope.range.to) - std::max(call.start, scope.range.from);
        const Nanoseconds covered = scope.filter.duration.contains(call.duration()) ? inside : open.back();
        open.pop_back();
        (open.empty() ? total : open.back()) += covered;
    };
    scanCalls(index, id, scope.range, progress, enter, leave);
    return total;
}

} // namespace

std::vector<Nanoseconds> queryRankTimes(const Trace& trace, const Scope& scope,
                                        const std::vector<FunctionId>& functions, bool inclusive,
                                        const std::stop_token& stop)
{
    if (trace.peers())
        return addedUp(askShards(queryRankTimes, trace, scope, functions, inclusive, stop));
    const Index& index = trace.index();
    const Definitions& definitions = trace.definitions();
    std::vector<Nanoseconds> times(definitions.processes.size());
    if (storedTime(scope.range.to) <= storedTime(scope.range.from))
        return times;
    const std::vector<bool> wanted = matchingFunctionsAmong(definitions, scope.filter, functions);
    const std::vector<LaneId> lanes = lanesOf(definitions, locationsInShare(trace, scope.filter));
    const bool scans = scope.filter.duration.isSet();
    const QueryProgress progress(stop, lanes.size() + (scans ? recordsIn(index, lanes, scope.range) : 0));
    std::vector<Nanoseconds> ofLanes(lanes.size());
    tbb::parallel_for(std::size_t{0}, lanes.size(), [&](std::size_t i) {
        progress.advance();
        ofLanes[i] = scans ? laneTimeFromCalls(index, lanes[i], scope, wanted, inclusive, progress)
                           : laneTimeFromTotals(index, lanes[i], scope.range, wanted, inclusive);
    });
    for (std::size_t i = 0; i < lanes.size(); ++i)
        times[indexOf(definitions[lanes[i].location].process)] += ofLanes[i];
    return times;
}

Nanoseconds queryTimeInside(const Trace& trace, const Scope& scope, const std::vector<FunctionId>& functions,
                            const std::stop_token& stop)
{
    if (trace.peers()) {
        const std::vector<Nanoseconds> parts = askShards(queryTimeInside, trace, scope, functions, stop);
        return std::reduce(parts.begin(), parts.end());
    }
    const Definitions& definitions = trace.definitions();
    std::vector<bool> wanted(definitions.functions.size());
    for (const FunctionId id : functions)
        wanted[indexOf(id)] = true;
    const std::vector<LaneId> lanes = lanesOf(definitions, locationsInShare(trace, scope.filter));
    const QueryProgress progress(stop, recordsIn(trace.index(), lanes, scope.range));
    std::atomic<std::int64_t> total = 0;
    tbb::parallel_for(std::size_t{0}, lanes.size(), [&](std::size_t lane) {
        Nanoseconds inside{};
        std::vector<Nanoseconds> before;
        const auto enter = [&](const Call&) { before.push_back(inside); };
        const auto leave = [&](const Call& call) {
            // This replaces what the calls inside it have added.
            if (wanted[indexOf(call.function)] && scope.filter.duration.contains(call.duration()))
                inside = before.back() + std::min(call.end, scope.range.to) - std::max(call.start, scope.range.from);
            before.pop_back();
        };
        scanCalls(trace.index(), lanes[lane], scope.range, progress, enter, leave);
        total += inside.count();
    });
    return Nanoseconds{total.load()};
}

} // namespace warpline
