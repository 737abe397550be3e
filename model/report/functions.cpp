// One row per raw name. Where groups share a name, the row takes the group with the most exclusive time.
#include "model/query/functions.h"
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

    for (const FunctionStatistics& row : rows) {
        const Function& function = definitions[row.function];
        sink({function.name, function.rawName, definitions[function.shownGroup()].name, row.calls,
              toCell(row.inclusive), toCell(row.exclusive)});
    }
}

} // namespace

Report functionsReport()
{
    return {"functions",
            "Functions",
            {"name", "raw_name", "group", "calls", "inclusive_ns", "exclusive_ns"},
            produceFunctions};
}

} // namespace warpline
