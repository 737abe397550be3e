#include "views/timeline/row_facts.h"

#include "model/query/rank_times.h"
#include "views/core/text.h"

#include <algorithm>

namespace warpline {

namespace {

constexpr std::string_view groupSortPrefix = "group:";

void addSortTimes(RowFacts& facts, const Trace& trace, const Scope& scope, const RowOptions& options,
                  const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    const bool byFunction = options.sort == "function";
    if (!needsSortTimes(options))
        return;
    const std::string name = byFunction ? options.sortFunction : options.sort.substr(groupSortPrefix.size());
    std::vector<FunctionId> functions;
    for (std::size_t i = 0; i < definitions.functions.size(); ++i) {
        const Function& function = definitions.functions[i];
        if (function.used && name == (byFunction ? function.rawName : definitions[function.shownGroup()].name))
            functions.push_back(static_cast<FunctionId>(i));
    }
    if (functions.empty())
        return;
    facts.timesOf = byFunction ? functionLabel(definitions[functions.front()]) : displayText(name);
    facts.times = queryRankTimes(trace, scope, functions, byFunction, stop);
}

bool hasFurtherLanes(const Definitions& definitions)
{
    return std::ranges::any_of(definitions.locations, [](const Location& location) { return location.lanes > 1; });
}

} // namespace

bool lacksTraceFacts(const RowFacts& facts, const Definitions& definitions)
{
    return (!facts.counters && !definitions.counters.empty()) || (!facts.laneGroups && hasFurtherLanes(definitions));
}

bool needsSortTimes(const RowOptions& options)
{
    return options.sort == "function" || options.sort.starts_with(groupSortPrefix);
}

RowFacts queryRowFacts(const Trace& trace, const Scope& scope, const RowOptions& options, const RowFacts& earlier,
                       const std::stop_token& stop)
{
    RowFacts facts{.counters = earlier.counters, .laneGroups = earlier.laneGroups};
    if (!facts.laneGroups && hasFurtherLanes(trace.definitions()))
        facts.laneGroups = std::make_shared<LaneGroups>(queryLaneGroups(trace, stop));
    if (!facts.counters && !trace.definitions().counters.empty())
        facts.counters = std::make_shared<std::vector<NamedCounter>>(queryNamedCounters(trace));
    if (options.nvtx) {
        facts.projectedRanks = scope.filter.ranks;
        facts.projections = earlier.projections && earlier.projectedRanks == scope.filter.ranks
            ? earlier.projections
            : std::make_shared<Projections>(queryProjections(trace, scope.filter.ranks, stop));
    }
    addSortTimes(facts, trace, scope, options, stop);
    return facts;
}

} // namespace warpline
