// The function summary: where the time in the range goes, by function or by group.
#include "model/query/functions.h"
#include "model/query/function_groups.h"
#include "model/report/cells.h"
#include "views/core/text.h"
#include "views/tables/table_cells.h"
#include "views/tables/table_chart.h"

namespace warpline {

namespace {

OptionSpec functionRowsOption()
{
    return {.key = "by", .title = "Rows", .choices = {{"function", "Functions"}, {"group", "Groups"}}};
}

OptionSpec functionMetricOption()
{
    return {.key = "metric",
            .title = "Measure",
            .choices = {{"exclusive", "Exclusive Time"}, {"inclusive", "Inclusive Time"}, {"calls", "Calls"}}};
}

/// Idle regions are artificial, and would top the list of every GPU trace that has them.
std::vector<FunctionStatistics> functionsAtWork(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    std::vector<FunctionStatistics> functions = queryFunctions(trace, scope, stop);
    std::erase_if(functions, [&](const FunctionStatistics& entry) {
        return trace.definitions()[entry.function].group == Group::Idle;
    });
    return functions;
}

void addFunctionRows(SummaryTable& table, const std::stop_token& stop)
{
    const Definitions& definitions = table.trace.definitions();
    table.columns.push_back({"group", "Group", ColumnKind::Label, neverShown});
    table.columns.push_back({"raw_name", {}, ColumnKind::Label, neverShown});
    for (const FunctionStatistics& entry : functionsAtWork(table.trace, table.scope, stop)) {
        throwIfStopped(stop);
        const Function& function = definitions[entry.function];
        table.rows.push_back({{functionCell(function),
                               durationCell(entry.exclusive),
                               durationCell(entry.inclusive),
                               {entry.calls},
                               {definitions[function.shownGroup()].name},
                               {function.rawName}},
                              function.shownGroup(),
                              entry.function});
    }
}

/// The measure decides whether the exclusive or the inclusive figures are shown.
void addFunctionCounters(SummaryTable& table, bool inclusive, const std::stop_token& stop)
{
    const std::vector<CounterColumn> counters = functionCounterColumns(table.trace);
    const auto counted = queryFunctionCounters(table.trace, table.scope, counters, stop);
    for (std::size_t i = 0; i < counters.size(); ++i) {
        table.columns.push_back(counterColumn(table, counters[i], "exclusive ", inclusive ? neverShown : 2));
        table.columns.push_back(counterColumn(table, counters[i], "inclusive ", inclusive ? 2 : neverShown));
        for (TableRow& row : table.rows) {
            const auto found = counted.find(row.function);
            const std::optional<CounterShare> share = found == counted.end() ? std::nullopt : found->second[i];
            for (const auto part : {&CounterShare::exclusive, &CounterShare::inclusive})
                row.cells.push_back({share ? counterCell((*share).*part, counters[i].whole) : Cell()});
        }
    }
}

void addFunctionGroupRows(SummaryTable& table, const std::stop_token& stop)
{
    table.columns.front() = {"group", "Group"};
    for (const FunctionGroupStatistics& entry : queryFunctionGroups(table.trace, table.scope, stop)) {
        table.rows.push_back({{labelCell(table.trace.definitions()[entry.group].name),
                               durationCell(entry.exclusive),
                               durationCell(entry.inclusive),
                               {entry.calls}},
                              entry.group});
    }
}

std::vector<FunctionId> functionsOfRow(const SummaryTable& table, std::size_t row)
{
    return table.rowsAreGroups ? functionsShownIn(table.trace.definitions(), table.rows[row].group)
                               : std::vector{table.rows[row].function};
}

void fillFunctionTable(SummaryTable& table, const ChartOptions& options, const std::stop_token& stop)
{
    table.columns = {{"name", "Name"},
                     {"exclusive_ns", "Exclusive", ColumnKind::Duration, 2},
                     {"inclusive_ns", "Inclusive", ColumnKind::Duration, 3},
                     {"calls", "Calls", ColumnKind::Count, 4}};
    const std::string_view measure = table.columns[1 + chosenPlace(functionMetricOption(), options)].key;
    table.rowsAreGroups = chosenPlace(functionRowsOption(), options) == 1;
    (table.rowsAreGroups ? addFunctionGroupRows : addFunctionRows)(table, stop);
    if (!table.rowsAreGroups)
        addFunctionCounters(table, measure == "inclusive_ns", stop);
    if (measure == "inclusive_ns") {
        // Inclusive times overlap and take in hidden calls, so their whole is the time of all calls.
        Nanoseconds busy{};
        const Scope allCalls{table.scope.range, {.ranks = table.scope.filter.ranks}};
        for (const FunctionStatistics& entry : functionsAtWork(table.trace, allCalls, stop))
            busy += entry.exclusive;
        table.whole = static_cast<double>(busy.count());
    }
    table.list = [&table](std::size_t row, const Scope& scope, const std::stop_token& listing) {
        return listCallsOf(table.trace, functionsOfRow(table, row), scope, listing);
    };
    table.findLongest = [&table](std::size_t row, const std::stop_token& finding) {
        return queryLongestCall(table.trace, functionsOfRow(table, row), table.scope, finding);
    };
    table.rowsOf = [&table](const Selection& selection) {
        return placesWhere(table.rows, [&](const TableRow& row) {
            if (!selection.call || !table.rowsAreGroups)
                return selection.call && row.function == selection.call->function;
            return row.group == table.trace.definitions()[selection.call->function].shownGroup();
        });
    };
    table.note = rangeText(table.scope.range);
    table.emptyReason
        = table.scope.filter == Filter{} ? "No calls in this range" : "No calls in this range pass the filter";
    table.finish(measure);
}

} // namespace

Chart functionsChart()
{
    return tableChart<fillFunctionTable>({.name = "functions",
                                          .title = "Functions",
                                          .placement = Placement::Right,
                                          .report = "functions",
                                          .options = [](const Definitions&) {
                                              return withSortOptions({functionRowsOption(), functionMetricOption()});
                                          }});
}

} // namespace warpline
