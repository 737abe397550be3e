// A table in the order that the options `sort` and `order` ask for.
#pragma once

#include "views/core/chart_options.h"
#include "views/tables/table.h"

#include <iosfwd>

namespace warpline {

struct SortedTable {
    std::shared_ptr<const SummaryTable> table;
    std::vector<std::size_t> order; ///< Rows of `table`. Those without a value come last either way.
    std::size_t column = 0;
    bool ascending = false;
};

/// Labels ascend and figures descend, unless the options say otherwise.
bool ascendsByDefault(const TableColumn& column);

SortedTable sortTable(std::shared_ptr<const SummaryTable> table, const ChartOptions& options);

/// Empty unless the option `sort` names no column on screen. Then it lists those that there are.
std::string sortWarning(const SortedTable& sorted, const ChartOptions& options);

/// Every row, and every column but a histogram.
void writeTableAsCsv(std::ostream& out, const SortedTable& sorted);

} // namespace warpline
