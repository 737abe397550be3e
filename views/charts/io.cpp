// The file operations that start in the range, by file and operation.
#include "model/query/io.h"
#include "model/query/operation_calls.h"
#include "views/core/text.h"
#include "views/tables/table_cells.h"
#include "views/tables/table_chart.h"

#include <map>

namespace warpline {

namespace {

OptionSpec ioRowsOption()
{
    return {.key = "by",
            .title = "Rows",
            .choices = {{"file", "Files"}, {"file-operation", "Files and Operations"}, {"operation", "Operations"}}};
}

void fillIoTable(SummaryTable& table, const ChartOptions& options, const std::stop_token& stop)
{
    const std::size_t rows = chosenPlace(ioRowsOption(), options);
    const bool byFile = rows != 2;
    const bool byOperation = rows != 0;
    const auto rowKey = [=](IoSelector key) {
        return IoSelector{byFile ? key.file : std::nullopt, byOperation ? key.operation : std::nullopt};
    };
    if (byFile)
        table.columns.push_back({"file", "File"});
    if (byOperation)
        table.columns.push_back({"operation", "Operation"});
    addTrafficColumns(table, "Bandwidth");

    std::map<IoSelector, IoStatistics> sums;
    std::uint64_t operations = 0;
    for (const IoStatistics& entry : queryIo(table.trace, table.scope, stop)) {
        IoStatistics& sum = sums[rowKey({entry.file, entry.operation})];
        sum = {entry.file, entry.operation, sum.count + entry.count, sum.bytes + entry.bytes, sum.total + entry.total};
        operations += entry.count;
    }
    const auto named = [&](StringId text) {
        return text == StringId::None ? missingCell("unknown") : labelCell(table.trace.definitions()[text]);
    };
    std::vector<IoSelector> keys;
    for (const auto& [key, sum] : sums) {
        TableRow& row = table.rows.emplace_back(TableRow{.group = Group::Io});
        if (byFile)
            row.cells.push_back(named(sum.file));
        if (byOperation)
            row.cells.push_back(named(sum.operation));
        // A flush moves no bytes, which is not the same as moving them slowly.
        row.cells.insert(row.cells.end(),
                         {{sum.count},
                          {sum.bytes},
                          durationCell(sum.total),
                          sum.bytes > 0 ? rateCell(sum.bytes, sum.total) : TableCell{},
                          meanDurationCell(sum.total, sum.count)});
        keys.push_back(key);
    }
    table.list = [&table, keys](std::size_t row, const Scope& scope, const std::stop_token& listing) {
        return listIoCalls(table.trace, scope, keys[row], listing);
    };
    table.rowsOf = [&table, keys, rowKey](const Selection& selection) {
        std::vector<IoSelector> selected;
        if (selection.call)
            selected = ioEndingIn(table.trace, *selection.call);
        for (IoSelector& key : selected)
            key = rowKey(key);
        return placesOf(keys, selected);
    };
    table.note = rangeText(table.scope.range) + " · " + countText(operations, "operation");
    table.emptyReason = !table.rows.empty() || hasIoRecords(table.trace) ? nothingStarts(table.scope, "file operation")
                                                                         : "This trace has no file operations";
    table.finish(trafficMeasure(options));
}

} // namespace

Chart ioChart()
{
    const auto options = [](const Definitions&) {
        return withSortOptions({ioRowsOption(), trafficMetricOption("Bandwidth")});
    };
    return tableChart<fillIoTable>({.name = "io",
                                    .title = "File I/O",
                                    .placement = Placement::Bottom,
                                    .report = "io",
                                    .opensWith = opensOnRequest,
                                    .options = options});
}

} // namespace warpline
