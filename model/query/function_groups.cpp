#include "model/query/function_groups.h"

#include "model/query/call_listing.h"
#include "model/query/call_scanner.h"
#include "model/query/functions.h"
#include "model/query/share_queries.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>

namespace warpline {
namespace {

std::vector<LaneId> lanesThatCall(const Trace& trace, const Filter& filter, const std::vector<bool>& wanted)
{
    std::vector<LaneId> lanes = lanesOf(trace.definitions(), locationsInShare(trace, filter));
    std::erase_if(lanes, [&](LaneId id) {
        return std::ranges::none_of(Lane(trace.index(), id).functions.subspan(1),
                                    [&](const LaneFunction& function) { return wanted[indexOf(function.id)]; });
    });
    return lanes;
}

} // namespace

std::vector<Nanoseconds> groupTimesOfShare(const Trace& trace, const Scope& scope, const std::vector<bool>& kept,
                                           const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    std::vector<std::uint8_t> groupOf;
    groupOf.reserve(definitions.functions.size());
    for (const Function& function : definitions.functions)
        groupOf.push_back(indexOf(function.shownGroup()));
    const std::vector<LaneId> lanes = lanesThatCall(trace, scope.filter, kept);
    const QueryProgress progress(stop, recordsIn(trace.index(), lanes, scope.range));
    tbb::enumerable_thread_specific<std::vector<Nanoseconds>> parts(definitions.groups.size());
    tbb::parallel_for_each(lanes, [&](LaneId lane) {
        std::vector<Nanoseconds>& inside = parts.local();
        // Only its end tells whether a call is kept. It then replaces all that its group has gained since its start.
        std::vector<Nanoseconds> atStart;
        const auto enter = [&](const Call& call) { atStart.push_back(inside[groupOf[indexOf(call.function)]]); };
        const auto leave = [&](const Call& call) {
            if (kept[indexOf(call.function)] && scope.filter.duration.contains(call.duration())) {
                inside[groupOf[indexOf(call.function)]]
                    = atStart.back() + std::min(call.end, scope.range.to) - std::max(call.start, scope.range.from);
            }
            atStart.pop_back();
        };
        scanCalls(trace.index(), lane, scope.range, progress, enter, leave);
    });
    std::vector<Nanoseconds> sums(definitions.groups.size());
    for (const std::vector<Nanoseconds>& part : parts)
        std::ranges::transform(sums, part, sums.begin(), std::plus{});
    return sums;
}

std::vector<FunctionGroupStatistics> queryFunctionGroups(const Trace& trace, const Scope& scope,
                                                         const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryFunctionGroups, trace, scope, stop);
    const Definitions& definitions = trace.definitions();
    const std::vector<bool> kept = drawnFunctions(definitions, scope.filter);
    std::vector<FunctionGroupStatistics> groups(definitions.groups.size());
    for (const FunctionStatistics& function : queryFunctions(trace, scope, stop)) {
        if (!kept[indexOf(function.function)])
            continue;
        FunctionGroupStatistics& sum = groups[indexOf(definitions[function.function].shownGroup())];
        sum.calls += function.calls;
        sum.exclusive += function.exclusive;
    }
    const std::vector<Nanoseconds> inside = addedUp(askShards(groupTimesOfShare, trace, scope, kept, stop));
    for (std::size_t i = 0; i < groups.size(); ++i) {
        groups[i].group = static_cast<Group>(i);
        groups[i].inclusive = inside[i];
    }
    std::erase_if(groups, [](const FunctionGroupStatistics& group) {
        return group.calls == 0 && group.inclusive == Nanoseconds{0};
    });
    return groups;
}

std::vector<FunctionId> functionsShownIn(const Definitions& definitions, Group group)
{
    std::vector<FunctionId> members;
    for (std::size_t i = 0; i < definitions.functions.size(); ++i) {
        const Function& function = definitions.functions[i];
        if (function.shownGroup() == group && function.group != Group::Idle)
            members.push_back(static_cast<FunctionId>(i));
    }
    return members;
}

Listing listCallsOf(const Trace& trace, const std::vector<FunctionId>& functions, const Scope& scope,
                    const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(listCallsOf, trace, functions, scope, stop);
    const std::vector<bool> wanted = matchingFunctionsAmong(trace.definitions(), scope.filter, functions);
    return listCallsOnLanes(trace.index(), lanesThatCall(trace, scope.filter, wanted), wanted, scope, stop);
}

} // namespace warpline
