// The function summary: where the time in the range goes.
#include "model/query/functions.h"
#include "views/charts/chart.h"
#include "views/core/text.h"
#include "views/tables/table_panel.h"

namespace warpline {

namespace {

Table functionTable(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    Table table{.columns = {{"Name", ColumnKind::Name},
                            {"Share", ColumnKind::Bar, 1},
                            {"Exclusive"},
                            {"Inclusive", ColumnKind::Number, 2},
                            {"Calls", ColumnKind::Number, 3}},
                .sortColumn = 2,
                .emptyReason
                = scope.filter == Filter{} ? "No calls in this range" : "No calls in this range pass the filter"};
    std::vector<FunctionStatistics> functions = queryFunctions(trace, scope, stop);
    // Idle regions are artificial, and would top the list of every GPU trace that has them.
    std::erase_if(functions, [&](const FunctionStatistics& entry) {
        return trace.definitions()[entry.function].group == Group::Idle;
    });
    Nanoseconds total{};
    for (const FunctionStatistics& entry : functions)
        total += entry.exclusive;
    for (const FunctionStatistics& entry : functions) {
        table.rows.push_back({entry.function,
                              {{functionLabel(trace.definitions()[entry.function])},
                               shareCell(entry.exclusive, functions.front().exclusive, total),
                               durationCell(static_cast<double>(entry.exclusive.count())),
                               durationCell(static_cast<double>(entry.inclusive.count())),
                               countCell(entry.calls)}});
    }
    table.note = rangeText(scope.range);
    return table;
}

} // namespace

Chart functionsChart()
{
    return {.name = "functions",
            .title = "Functions",
            .placement = Placement::Right,
            .report = "functions",
            .createPanel = [](ViewState& state) -> Panel* { return new TablePanel(state, functionTable); },
            .makeFigure
            = [](const Scene& scene, const Scope& scope, const ChartOptions&,
                 const std::stop_token& stop) { return tableFigure(scene, functionTable(scene.trace, scope, stop)); }};
}

} // namespace warpline
