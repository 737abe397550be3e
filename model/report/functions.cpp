// One row per raw name. Where groups share a name, the row takes the group with the most exclusive time.
#include "model/query/functions.h"
#include "model/query/call_counters.h"
#include "model/report/cells.h"

#include <algorithm>
#include <unordered_map>

namespace warpline {
namespace {

void produceFunctions(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    std::vector<FunctionStatistics> rows;
    std::unordered_map<std::string_view, std::size_t> rowOfName;
    for (const FunctionStatistics& statistics : queryFunctions(trace, scope, stop)) {
        const auto [entry, added] = rowOfName.try_emplace(definitions[statistics.function].rawName, rows.size());
        if (added)
            rows.push_back({statistics.function});
        FunctionStatistics& row = rows[entry->second];
        row.calls += statistics.calls;
        row.inclusive += statistics.inclusive;
        row.exclusive += statistics.exclusive;
    }
    std::ranges::stable_sort(rows, std::greater{}, &FunctionStatistics::exclusive);

    const std::vector<CounterColumn> counters = functionCounterColumns(trace);
    std::unordered_map<std::string_view, std::vector<std::optional<double>>> counted;
    for (const auto& [function, shares] : queryFunctionCounters(trace, scope, counters, stop)) {
        auto& sums = counted.try_emplace(definitions[function].rawName, 2 * counters.size()).first->second;
        for (std::size_t i = 0; i < sums.size(); ++i) {
            if (const std::optional<CounterShare>& share = shares[i / 2])
                sums[i] = sums[i].value_or(0) + (i % 2 == 0 ? share->inclusive : share->exclusive);
        }
    }

    for (const FunctionStatistics& row : rows) {
        const Function& function = definitions[row.function];
        std::vector<Cell> cells{function.name, function.rawName,      definitions[function.shownGroup()].name,
                                row.calls,     toCell(row.inclusive), toCell(row.exclusive)};
        const auto sums = counted.find(function.rawName);
        for (std::size_t i = 0; i < 2 * counters.size(); ++i)
            cells.push_back(sums == counted.end() ? Cell() : counterCell(sums->second[i], counters[i / 2].whole));
        sink(cells);
    }
}

std::vector<std::string> functionCounterNames(const Trace& trace)
{
    std::vector<std::string> names;
    for (const CounterColumn& column : functionCounterColumns(trace))
        names.insert(names.end(), {"inclusive " + column.name, "exclusive " + column.name});
    return names;
}

} // namespace

Report functionsReport()
{
    return {"functions",
            "Functions",
            {"name", "raw_name", "group", "calls", "inclusive_ns", "exclusive_ns"},
            produceFunctions,
            functionCounterNames};
}

} // namespace warpline
