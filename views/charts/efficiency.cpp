// The POP efficiencies of the range, as trees.
#include "model/analysis/efficiency.h"
#include "views/core/text.h"
#include "views/tables/row_calls.h"
#include "views/tables/table_cells.h"
#include "views/tables/table_chart.h"

namespace warpline {

namespace {

void fillEfficiencyTable(SummaryTable& table, const ChartOptions&, const std::stop_token& stop)
{
    table.columns = {{"title", "Metric"},
                     {"value", "Value", ColumnKind::Ratio},
                     {"metric", {}, ColumnKind::Label, neverShown},
                     {"meaning", "When low", ColumnKind::Label, neverShown}};
    for (const Efficiency& entry : queryEfficiencies(table.trace, table.scope, stop)) {
        const auto place = static_cast<double>(table.rows.size());
        table.rows.push_back({.cells = {labelCell(entry.title, place), {entry.value}, {entry.metric}, {entry.meaning}},
                              .depth = entry.depth});
    }
    table.acceptable = acceptableEfficiency;
    table.sortKey = "title";
    table.note = rangeText(table.scope.range);
    table.emptyReason = "Neither MPI ranks nor GPUs work" + inScopeText(table.scope);
    table.finish("value");
}

} // namespace

Chart efficiencyChart()
{
    return tableChart<fillEfficiencyTable>({.name = "efficiency",
                                            .title = "Efficiency",
                                            .placement = Placement::Right,
                                            .report = "efficiency",
                                            .opensWith = opensOnRequest,
                                            .options = [](const Definitions&) { return withSortOptions({}); }});
}

} // namespace warpline
