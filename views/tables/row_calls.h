// For tables whose analysis already knows each row's longest instance.
#pragma once

#include "views/tables/table.h"

namespace warpline {

/// Makes each row lead to its entry of `calls`. A selection marks the rows that lead to it or have its function.
void leadRowsTo(SummaryTable& table, const std::vector<std::optional<CallId>>& calls);

/// Its number in CSV and its name on screen.
TableCell rankCell(const Definitions& definitions, ProcessId rank);

/// The length of the part of `range` that lies in the table's.
TableCell clippedDurationCell(const SummaryTable& table, TimeRange range);

/// " in this range", and that a filter applies if one does.
QString inScopeText(const Scope& scope);

} // namespace warpline
