#include "model/analysis/comparison.h"

#include "model/query/call_scanner.h"
#include "model/query/forwarding.h"
#include "model/query/functions.h"
#include "model/query/in_parallel.h"
#include "model/query/rank_times.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cmath>
#include <set>

namespace warpline {
namespace comparing {
namespace {

using Totals = std::vector<FunctionStatistics>;

/// By function, before any filter on names.
Totals totalsOf(const ComparedRun& run, const std::stop_token& stop)
{
    const Scope scope{run.scope.range, {.ranks = run.scope.filter.ranks, .duration = run.scope.filter.duration}};
    Totals totals(run.trace.definitions().functions.size());
    for (const FunctionStatistics& statistics : queryFunctions(run.trace, scope, stop))
        totals[indexOf(statistics.function)] = statistics;
    return totals;
}

std::size_t ranksWithCalls(const ComparedRun& run)
{
    const Definitions& definitions = run.trace.definitions();
    std::set<ProcessId> ranks;
    for (const LocationId id : matchingLocations(definitions, run.scope.filter)) {
        if (definitions[id].lanes > 0 && !definitions[definitions[id].process].absent)
            ranks.insert(definitions[id].process);
    }
    return ranks.size();
}

Nanoseconds durationOf(const ComparedRun& run)
{
    const TimeRange range = run.scope.range;
    const Nanoseconds end = run.trace.definitions().duration;
    return std::max(std::min(range.to, end) - std::max(range.from, Nanoseconds{0}), Nanoseconds{0});
}

std::function<bool(const FunctionPair&)> pairFilter(const ComparedRuns& runs)
{
    std::array<std::vector<bool>, 2> shown;
    std::vector<std::function<bool(std::string_view)>> matchers;
    for (const std::size_t side : {0, 1}) {
        Filter hiding = runs[side].scope.filter;
        if (!hiding.match.empty())
            matchers.push_back(nameMatcher(hiding));
        hiding.match.clear();
        shown[side] = matchingFunctions(runs[side].trace.definitions(), hiding);
    }
    return [&runs, shown, matchers](const FunctionPair& pair) {
        std::vector<std::string_view> names{pair.name};
        for (const std::size_t side : {0, 1}) {
            for (const FunctionId id : pair.functions[side]) {
                if (!shown[side][indexOf(id)])
                    return false;
                const Function& function = runs[side].trace.definitions()[id];
                names.insert(names.end(), {function.name, function.rawName});
            }
        }
        return std::ranges::all_of(matchers, [&](const auto& matches) { return std::ranges::any_of(names, matches); });
    };
}

/// `mayNest` tells that the sum of inclusive times may count some time twice.
struct Sum : FunctionStatistics {
    bool mayNest = false;
};

Sum sumOf(const Totals& totals, const std::vector<FunctionId>& functions)
{
    Sum sum;
    std::size_t present = 0;
    for (const FunctionId id : functions) {
        const FunctionStatistics& one = totals[indexOf(id)];
        present += one.function != FunctionId::None;
        sum.calls += one.calls;
        sum.inclusive += one.inclusive;
        sum.exclusive += one.exclusive;
    }
    sum.mayNest = present > 1 && sum.inclusive != sum.exclusive;
    return sum;
}

/// The time for which any of `functions` is on a lane's stack, over all lanes.
Nanoseconds timeInside(const ComparedRun& run, const Totals& totals, const std::vector<FunctionId>& functions,
                       const std::stop_token& stop)
{
    if (const Sum sum = sumOf(totals, functions); !sum.mayNest)
        return sum.inclusive;
    return queryTimeInside(run.trace, run.scope, functions, stop);
}

} // namespace
} // namespace comparing

std::optional<double> TimeChange::share() const
{
    if (base <= Nanoseconds{0})
        return std::nullopt;
    return static_cast<double>(change().count()) / static_cast<double>(base.count());
}

std::string_view ComparisonRow::status() const
{
    if (!present[0] || !present[1])
        return present[0] ? "only in base" : "only in new";
    return time.next == time.base ? "same" : time.next > time.base ? "slower" : "faster";
}

RunComparison compareRuns(const ComparedRuns& runs, const std::vector<FunctionPair>& pairs, const std::stop_token& stop)
{
    using namespace comparing;
    RunComparison result{.ranks = {ranksWithCalls(runs[0]), ranksWithCalls(runs[1])},
                         .duration = {durationOf(runs[0]), durationOf(runs[1])}};
    const std::array totals{totalsOf(runs[0], stop), totalsOf(runs[1], stop)};
    const auto divisor = [&](std::size_t side) { return std::int64_t(result.isPerRank() ? result.ranks[side] : 1); };
    const auto scaled = [&](Nanoseconds base, Nanoseconds next) {
        return TimeChange{(base + Nanoseconds{divisor(0) / 2}) / divisor(0),
                          (next + Nanoseconds{divisor(1) / 2}) / divisor(1)};
    };
    const auto keeps = pairFilter(runs);
    std::array<std::vector<FunctionId>, 2> kept;
    for (const FunctionPair& pair : pairs) {
        const std::array sums{sumOf(totals[0], pair.functions[0]), sumOf(totals[1], pair.functions[1])};
        const auto isPresent = [](const Sum& sum) { return sum.calls > 0 || sum.inclusive > Nanoseconds{0}; };
        if (std::ranges::none_of(sums, isPresent) || !keeps(pair))
            continue;
        ComparisonRow row{.pair = pair, .time = scaled(sums[0].exclusive, sums[1].exclusive)};
        if (!sums[0].mayNest && !sums[1].mayNest)
            row.inclusive = scaled(sums[0].inclusive, sums[1].inclusive);
        for (const std::size_t side : {0, 1}) {
            row.present[side] = isPresent(sums[side]);
            row.calls[side] = static_cast<double>(sums[side].calls) / static_cast<double>(divisor(side));
            kept[side].insert(kept[side].end(), pair.functions[side].begin(), pair.functions[side].end());
        }
        result.rows.push_back(std::move(row));
    }
    std::ranges::stable_sort(result.rows, std::greater{}, [](const ComparisonRow& row) {
        return std::pair(std::abs(row.time.change().count()), row.time.next.count());
    });
    if (!runs[0].scope.filter.match.empty() || !runs[1].scope.filter.match.empty()) {
        result.matched
            = scaled(timeInside(runs[0], totals[0], kept[0], stop), timeInside(runs[1], totals[1], kept[1], stop));
    }
    return result;
}

RunComparison compareRuns(const ComparedRuns& runs, const std::stop_token& stop)
{
    return compareRuns(runs, pairFunctions(runs[0].trace.definitions(), runs[1].trace.definitions()), stop);
}

double parseSlowdownLimit(std::string_view text)
{
    if (text.ends_with('%') && text.find_first_not_of("0123456789.") == text.size() - 1) {
        // Rounded once, like the share that it is held against, so that a slowdown of just the limit passes.
        const std::string number = fmt::format("{}e-2", text.substr(0, text.size() - 1));
        const char* end = number.data() + number.size();
        double share = 0;
        if (const auto read = std::from_chars(number.data(), end, share); read.ec == std::errc{} && read.ptr == end)
            return share;
    }
    throw Error(fmt::format("'{}' is no threshold. Give a percentage of zero or more, such as 5% or 0.5%.", text));
}

std::optional<Nanoseconds> queryFirstCallStart(const Trace& trace, const std::vector<FunctionId>& functions,
                                               const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryFirstCallStart, trace, functions, stop);
    // A summary costs the same for any window, so a bisection beats a scan.
    const auto startsBefore = [&](Nanoseconds time) {
        const comparing::Totals totals = comparing::totalsOf({trace, {{Nanoseconds{0}, time}, {}}}, stop);
        return comparing::sumOf(totals, functions).calls > 0;
    };
    TimeRange range = trace.definitions().wholeRange();
    if (!startsBefore(range.to))
        return std::nullopt;
    while (range.length() > Nanoseconds{1}) {
        const Nanoseconds middle = range.from + range.length() / 2;
        (startsBefore(middle) ? range.to : range.from) = middle;
    }
    return range.from;
}

} // namespace warpline
