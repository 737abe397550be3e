#include "views/tables/sorted_table.h"

#include "model/export/table_writer.h"
#include "views/charts/option_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace warpline {

namespace {

bool canSortBy(const TableColumn& column)
{
    return column.kind != ColumnKind::Bar && column.expendable != neverShown;
}

} // namespace

bool ascendsByDefault(const TableColumn& column)
{
    return column.kind == ColumnKind::Label;
}

SortedTable sortTable(std::shared_ptr<const SummaryTable> table, const ChartOptions& options)
{
    const std::vector<TableColumn>& columns = table->columns;
    const std::string key = options.get("sort", std::string(table->sortKey));
    auto column = std::ranges::find_if(
        columns, [&](const TableColumn& candidate) { return candidate.key == key && canSortBy(candidate); });
    // An order that was chosen for a column which this table lacks does not carry over to another.
    const std::string order = column == columns.end() ? "" : options.get("order");
    if (column == columns.end())
        column = std::ranges::find(columns, table->sortKey, &TableColumn::key);
    SortedTable sorted{.order = std::vector<std::size_t>(table->rows.size()),
                       .column = static_cast<std::size_t>(column - columns.begin()),
                       .ascending = order == "ascending" || (order != "descending" && ascendsByDefault(*column))};

    const auto cellOf = [&](std::size_t row) -> const TableCell& { return table->rows[row].cells[column->field]; };
    std::vector<double> numbers(table->rows.size());
    for (std::size_t row = 0; row < numbers.size(); ++row)
        numbers[row] = numberIn(cellOf(row).value).value_or(cellOf(row).place);
    std::iota(sorted.order.begin(), sorted.order.end(), 0);
    const auto unknown = std::stable_partition(sorted.order.begin(), sorted.order.end(), [&](std::size_t row) {
        return !std::holds_alternative<std::monostate>(cellOf(row).value);
    });
    std::stable_sort(sorted.order.begin(), unknown, [&](std::size_t low, std::size_t high) {
        if (!sorted.ascending)
            std::swap(low, high);
        if (numbers[low] != numbers[high])
            return numbers[low] < numbers[high];
        return cellOf(low).label.compare(cellOf(high).label, Qt::CaseInsensitive) < 0;
    });
    sorted.table = std::move(table);
    return sorted;
}

std::string sortWarning(const SortedTable& sorted, const ChartOptions& options)
{
    const std::string wanted = options.get("sort");
    const std::string_view taken = sorted.table->columns[sorted.column].key;
    if (wanted.empty() || wanted == taken)
        return {};
    std::vector<std::string> keys;
    for (const TableColumn& column : sorted.table->columns) {
        if (canSortBy(column))
            keys.emplace_back(column.key);
    }
    return fmt::format("sort cannot be '{}', so the table is sorted by {}. {}", wanted, taken,
                       offerOf(std::move(keys)));
}

void writeTableAsCsv(std::ostream& out, const SortedTable& sorted)
{
    std::vector<const TableColumn*> columns;
    std::vector<std::string_view> keys;
    for (const TableColumn& column : sorted.table->columns) {
        if (!column.key.empty() && column.kind != ColumnKind::Histogram) {
            columns.push_back(&column);
            keys.push_back(column.key);
        }
    }
    writeTable(out, TableFormat::Csv, keys, [&](const RowSink& sink) {
        std::vector<Cell> cells(columns.size());
        for (const std::size_t row : sorted.order) {
            for (std::size_t i = 0; i < columns.size(); ++i)
                cells[i] = sorted.table->valueAt(row, *columns[i]);
            sink(cells);
        }
    });
}

} // namespace warpline
