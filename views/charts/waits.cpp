// Who waits in the range and in which pattern, or who is waited for.
#include "model/analysis/waits.h"
#include "views/core/text.h"
#include "views/tables/row_calls.h"
#include "views/tables/table_cells.h"
#include "views/tables/table_chart.h"

namespace warpline {

namespace {

OptionSpec waitRowsOption()
{
    return {.key = "by",
            .title = "Rows",
            .choices = {{"pattern-rank", "Patterns and Ranks"}, {"blame", "Ranks That Are Waited For"}}};
}

std::vector<std::optional<CallId>> addWaitPatternRows(SummaryTable& table, const std::stop_token& stop)
{
    table.columns = {{"pattern", "Pattern"},
                     {"rank", "Rank"},
                     {"wait_ns", "Waiting", ColumnKind::Duration},
                     {"count", "Count", ColumnKind::Count, 2},
                     {"longest_ns", "Longest", ColumnKind::Duration, 3}};
    std::vector<std::optional<CallId>> calls;
    for (const WaitStatistics& entry : queryWaits(table.trace, table.scope, stop)) {
        table.rows.push_back({{{waitPatternName(entry.pattern), displayText(waitPatternTitle(entry.pattern))},
                               rankCell(table.trace.definitions(), entry.rank),
                               durationCell(entry.total),
                               {entry.count},
                               clippedDurationCell(table, entry.longest.range)},
                              Group::Mpi});
        calls.emplace_back(entry.longest.call);
    }
    return calls;
}

std::vector<std::optional<CallId>> addBlamedRankRows(SummaryTable& table, const std::stop_token& stop)
{
    table.columns = {{"rank", "Waited for"},
                     {"caused_ns", "Caused", ColumnKind::Duration},
                     {"count", "Waits", ColumnKind::Count, 2},
                     {"longest_ns", "Longest", ColumnKind::Duration, 3}};
    std::vector<std::optional<CallId>> calls;
    for (const Blame& entry : queryBlame(table.trace, table.scope, stop)) {
        if (entry.count == 0)
            continue;
        table.rows.push_back({{rankCell(table.trace.definitions(), entry.rank),
                               durationCell(entry.caused),
                               {entry.count},
                               clippedDurationCell(table, entry.longest.range)},
                              Group::Mpi});
        calls.emplace_back(entry.longest.call);
    }
    return calls;
}

void fillWaitTable(SummaryTable& table, const ChartOptions& options, const std::stop_token& stop)
{
    const bool blame = chosenPlace(waitRowsOption(), options) == 1;
    leadRowsTo(table, blame ? addBlamedRankRows(table, stop) : addWaitPatternRows(table, stop));
    table.note = rangeText(table.scope.range);
    table.emptyReason = "No matched message or collective makes a call wait" + inScopeText(table.scope);
    table.finish(blame ? "caused_ns" : "wait_ns");
}

} // namespace

Chart waitsChart()
{
    const auto options = [](const Definitions&) { return withSortOptions({waitRowsOption()}); };
    return tableChart<fillWaitTable>({.name = "waits",
                                      .title = "Waits",
                                      .placement = Placement::Bottom,
                                      .report = "waits",
                                      .opensWith = opensOnRequest,
                                      .options = options});
}

} // namespace warpline
