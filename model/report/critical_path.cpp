// One row per raw name, as in the report of functions.
#include "model/analysis/critical_path.h"
#include "model/report/cells.h"

#include <algorithm>
#include <unordered_map>

namespace warpline {
namespace {

void produceCriticalPath(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    std::vector<PathShare> rows;
    std::unordered_map<std::string_view, std::size_t> rowOfName;
    for (const PathShare& share : queryCriticalPathShares(trace, scope, stop)) {
        const auto [entry, added] = rowOfName.try_emplace(definitions[share.function].rawName, rows.size());
        if (added)
            rows.push_back({share.function});
        rows[entry->second].onPath += share.onPath;
    }
    std::ranges::stable_sort(rows, std::greater{}, &PathShare::onPath);

    for (const PathShare& row : rows) {
        const Function& function = definitions[row.function];
        sink({function.name, function.rawName, toCell(row.onPath), definitions[function.shownGroup()].name});
    }
}

} // namespace

Report criticalPathReport()
{
    return {"critical-path", "Critical path", {"name", "raw_name", "on_path_ns", "group"}, produceCriticalPath};
}

} // namespace warpline
