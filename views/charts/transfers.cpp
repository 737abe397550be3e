// The GPU copies that start in the range, by direction and size.
#include "model/query/transfer_classes.h"
#include "views/core/text.h"
#include "views/tables/table_cells.h"
#include "views/tables/table_chart.h"

namespace warpline {

namespace {

OptionSpec transferRowsOption()
{
    return {.key = "by",
            .title = "Rows",
            .choices = {{"direction", "Directions"}, {"size", "Sizes"}, {"direction-size", "Directions and Sizes"}}};
}

TableRow transferClassRow(const TransferClassStatistics& entry, TransferSplit split)
{
    TableRow row{.group = Group::Copy};
    if (split.byDirection)
        row.cells.push_back(labelCell(directionName(entry.key.direction), indexOf(entry.key.direction)));
    if (split.bySize)
        row.cells.push_back(sizeClassCell(entry.key.size));
    row.cells.insert(row.cells.end(),
                     {{entry.count},
                      entry.sized > 0 ? TableCell{entry.bytes} : TableCell{},
                      durationCell(entry.total),
                      rateCell(entry.bytes, entry.sizedTotal),
                      meanDurationCell(entry.total, entry.count),
                      {entry.count - entry.sized}});
    return row;
}

void fillTransferTable(SummaryTable& table, const ChartOptions& options, const std::stop_token& stop)
{
    const std::size_t rows = chosenPlace(transferRowsOption(), options);
    const TransferSplit split{.byDirection = rows != 1, .bySize = rows != 0};
    if (split.byDirection)
        table.columns.push_back({"direction", "Direction"});
    if (split.bySize) {
        table.columns.push_back({"size_from_bytes", "Size"});
        table.sortKey = table.columns.front().key;
    }
    addTrafficColumns(table, "Bandwidth");
    table.columns.push_back({"unsized_count", "Of unknown size", ColumnKind::Count, neverShown});

    std::vector<TransferClass> keys;
    std::uint64_t copies = 0;
    for (const TransferClassStatistics& entry : queryTransferClasses(table.trace, table.scope, split, stop)) {
        table.rows.push_back(transferClassRow(entry, split));
        keys.push_back(entry.key);
        copies += entry.count;
    }
    table.list = [&table, split, keys](std::size_t row, const Scope& scope, const std::stop_token& listing) {
        return listTransfers(table.trace, scope, split, keys[row], listing);
    };
    table.rowsOf = [&table, split, keys](const Selection& selection) {
        std::vector<Operation> operations = selectedOperations(selection, OperationKind::Copy);
        if (operations.empty() && selection.call)
            operations = queryCopiesInside(table.trace, *selection.call);
        std::vector<TransferClass> selected(operations.size());
        for (std::size_t i = 0; i < operations.size(); ++i)
            selected[i] = transferClassOf(operations[i], split);
        return placesOf(keys, selected);
    };
    table.note = rangeText(table.scope.range) + " · " + countText(copies, "copy");
    table.emptyReason
        = table.trace.definitions().copies == 0 ? "This trace has no GPU copies" : nothingStarts(table.scope, "copy");
    table.finish(trafficMeasure(options));
}

} // namespace

Chart transfersChart()
{
    const auto options = [](const Definitions&) {
        return withSortOptions({transferRowsOption(), trafficMetricOption("Bandwidth")});
    };
    return tableChart<fillTransferTable>({.name = "transfers",
                                          .title = "Transfers",
                                          .placement = Placement::Bottom,
                                          .report = "transfers",
                                          .opensWith = opensOnRequest,
                                          .options = options});
}

} // namespace warpline
