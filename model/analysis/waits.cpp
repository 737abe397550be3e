#include "model/analysis/waits.h"

#include "model/analysis/waits/wait_search.h"
#include "model/query/call_filter.h"
#include "model/query/calls.h"
#include "model/query/forwarding.h"
#include "model/query/in_parallel.h"
#include "model/query/kept_result.h"
#include "model/query/query_progress.h"

#include <map>

namespace warpline {
namespace {

constexpr std::uint64_t waitsBetweenStops = 1 << 16;

struct WaitSum {
    std::uint64_t count = 0;
    Nanoseconds total{};
    Wait longest;

    void add(const WaitSum& other)
    {
        count += other.count;
        total += other.total;
        if (other.longest.range.length() > longest.range.length())
            longest = other.longest;
    }
};

/// Sums the scope's waits, clipped, by what `keyOf` gives for each.
template <class KeyOf>
auto sumWaitsBy(const Trace& trace, const Scope& scope, const std::stop_token& stop, KeyOf keyOf)
{
    using Sums = std::map<decltype(keyOf(Wait{})), WaitSum>;
    const CallFilter filter(trace.definitions(), scope.filter);
    const WaitStates states = queryWaitStates(trace, stop);
    const std::vector<LocationId> locations = matchingLocations(trace.definitions(), scope.filter);
    const QueryProgress progress(stop, locations.size());
    std::vector<Sums> parts(locations.size());
    forEachInParallel(locations.size(), [&](std::size_t i) {
        progress.advance();
        const auto numbers = states.near(locations[i], scope.range);
        for (std::size_t number = numbers.first; number < numbers.second; ++number) {
            if (number % waitsBetweenStops == 0)
                throwIfStopped(stop);
            Wait wait = states.at(locations[i], number);
            wait.range = {std::max(wait.range.from, scope.range.from), std::min(wait.range.to, scope.range.to)};
            if (wait.range.from < wait.range.to && (filter.keepsAll() || filter.keeps(queryCall(trace, wait.call))))
                parts[i][keyOf(wait)].add({1, wait.range.length(), wait});
        }
    });
    Sums sums;
    for (const Sums& part : parts) {
        for (const auto& [key, sum] : part)
            sums[key].add(sum);
    }
    return sums;
}

} // namespace

std::string_view waitPatternName(WaitPattern pattern)
{
    constexpr std::array<std::string_view, waitPatternCount> names{"late_sender", "late_receiver",  "wait_at_barrier",
                                                                   "wait_at_nxn", "late_broadcast", "early_reduce"};
    return names[indexOf(pattern)];
}

std::string_view waitPatternTitle(WaitPattern pattern)
{
    constexpr std::array<std::string_view, waitPatternCount> titles{"Late sender", "Late receiver",  "Wait at barrier",
                                                                    "Wait at N×N", "Late broadcast", "Early reduce"};
    return titles[indexOf(pattern)];
}

WaitStates queryWaitStates(const Trace& trace, const std::stop_token& stop)
{
    return WaitStates(keptResult<WaitStates::Store>(trace, stop, [&] { return findAllWaits(trace, stop); }));
}

std::optional<Wait> queryWaitOf(const Trace& trace, CallId call, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryWaitOf, trace, call, stop);
    return queryWaitStates(trace, stop).of(call);
}

std::vector<WaitStatistics> queryWaits(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryWaits, trace, scope, stop);
    const auto keyOf = [&](const Wait& wait) {
        return std::pair(wait.pattern, trace.definitions()[wait.call.lane.location].process);
    };
    std::vector<WaitStatistics> rows;
    for (const auto& [key, sum] : sumWaitsBy(trace, scope, stop, keyOf))
        rows.push_back({key.first, key.second, sum.count, sum.total, sum.longest});
    return rows;
}

std::vector<Blame> queryBlame(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryBlame, trace, scope, stop);
    const auto keyOf = [&](const Wait& wait) { return trace.definitions()[wait.cause.lane.location].process; };
    std::vector<Blame> rows;
    for (const auto& [rank, sum] : sumWaitsBy(trace, scope, stop, keyOf))
        rows.push_back({rank, sum.count, sum.total, sum.longest});
    std::ranges::stable_sort(rows, std::greater{}, &Blame::caused);
    return rows;
}

} // namespace warpline
