// Makes a Chart of a function that fills a table.
#pragma once

#include "views/charts/chart.h"
#include "views/tables/table.h"

namespace warpline {

/// Runs queries, on any thread, and finishes the table, which has its trace and scope.
using TableFiller = void (*)(SummaryTable&, const ChartOptions&, const std::stop_token&);

std::shared_ptr<const SummaryTable> makeTable(TableFiller fill, const Trace& trace, const Scope& scope,
                                              const ChartOptions& options, const std::stop_token& stop);

/// `own`, and those that every table has.
std::vector<OptionSpec> withSortOptions(std::vector<OptionSpec> own);

Panel* createTablePanel(TableFiller fill, ViewState& state);
Figure makeTableFigure(TableFiller fill, const Scene& scene, const Scope& scope, const ChartOptions& options,
                       const std::stop_token& stop);
void writeFilledTable(TableFiller fill, std::ostream& out, const Trace& trace, const Scope& scope,
                      const ChartOptions& options, const std::stop_token& stop);

/// Adds the panel, the picture and the CSV to `chart`.
template <TableFiller Fill>
Chart tableChart(Chart chart)
{
    chart.createPanel = [](ViewState& state) { return createTablePanel(Fill, state); };
    chart.makeFigure = [](const Scene& scene, const Scope& scope, const ChartOptions& options,
                          const std::stop_token& stop) { return makeTableFigure(Fill, scene, scope, options, stop); };
    chart.writeTable = [](std::ostream& out, const Trace& trace, const Scope& scope, const ChartOptions& options,
                          const std::stop_token& stop) { writeFilledTable(Fill, out, trace, scope, options, stop); };
    return chart;
}

} // namespace warpline
