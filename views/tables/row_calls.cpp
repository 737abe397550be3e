#include "views/tables/row_calls.h"

#include "views/core/text.h"
#include "views/core/view_state.h"
#include "views/tables/table_cells.h"

namespace warpline {

void leadRowsTo(SummaryTable& table, const std::vector<std::optional<CallId>>& calls)
{
    table.findLongest = [&table, calls](std::size_t row, const std::stop_token&) {
        return calls[row] ? std::optional(queryCall(table.trace, *calls[row])) : std::nullopt;
    };
    table.rowsOf = [&table, calls](const Selection& selection) {
        std::vector<std::size_t> rows;
        for (std::size_t row = 0; selection.call && row < calls.size(); ++row) {
            if (calls[row] == selection.call->id || table.rows[row].function == selection.call->function)
                rows.push_back(row);
        }
        return rows;
    };
}

TableCell rankCell(const Definitions& definitions, ProcessId rank)
{
    return {std::uint64_t{indexOf(rank)}, displayText(definitions[rank].name)};
}

TableCell clippedDurationCell(const SummaryTable& table, TimeRange range)
{
    const TimeRange window = table.scope.range;
    return durationCell(std::max(std::min(range.to, window.to) - std::max(range.from, window.from), Nanoseconds{0}));
}

QString inScopeText(const Scope& scope)
{
    return scope.filter == Filter{} ? " in this range" : " in this range under this filter";
}

} // namespace warpline
