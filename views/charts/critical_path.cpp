// The functions on the critical path of the range.
#include "model/analysis/critical_path.h"
#include "views/core/text.h"
#include "views/tables/row_calls.h"
#include "views/tables/table_cells.h"
#include "views/tables/table_chart.h"

namespace warpline {

namespace {

void fillCriticalPathTable(SummaryTable& table, const ChartOptions&, const std::stop_token& stop)
{
    const Definitions& definitions = table.trace.definitions();
    table.columns = {{"name", "Name"},
                     {"on_path_ns", "On the path", ColumnKind::Duration},
                     {"group", "Group", ColumnKind::Label, neverShown},
                     {"raw_name", {}, ColumnKind::Label, neverShown}};
    std::vector<std::optional<CallId>> calls;
    for (const PathShare& entry : queryCriticalPathShares(table.trace, table.scope, stop)) {
        if (entry.function == FunctionId::None) {
            table.rows.push_back(
                {{{std::string_view(), "(no recorded call)"}, durationCell(entry.onPath), {}, {}}, Group::Idle});
            calls.emplace_back();
            continue;
        }
        const Function& function = definitions[entry.function];
        table.rows.push_back({{functionCell(function),
                               durationCell(entry.onPath),
                               {definitions[function.shownGroup()].name},
                               {function.rawName}},
                              function.shownGroup(),
                              entry.function});
        calls.emplace_back(entry.longest);
    }
    leadRowsTo(table, calls);
    table.note = rangeText(table.scope.range);
    table.emptyReason = "No call is on the critical path" + inScopeText(table.scope);
    table.finish("on_path_ns");
}

} // namespace

Chart criticalPathChart()
{
    return tableChart<fillCriticalPathTable>({.name = "critical-path",
                                              .title = "Critical Path",
                                              .placement = Placement::Right,
                                              .report = "critical-path",
                                              .opensWith = opensOnRequest,
                                              .options = [](const Definitions&) { return withSortOptions({}); }});
}

} // namespace warpline
