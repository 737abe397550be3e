#include "views/tables/table_chart.h"

#include "views/tables/table_painter.h"
#include "views/tables/table_panel.h"

namespace warpline {

std::shared_ptr<const SummaryTable> makeTable(TableFiller fill, const Trace& trace, const Scope& scope,
                                              const ChartOptions& options, const std::stop_token& stop)
{
    auto table = std::make_shared<SummaryTable>(trace, scope);
    fill(*table, options, stop);
    return table;
}

std::vector<OptionSpec> withSortOptions(std::vector<OptionSpec> own)
{
    own.push_back({"sort", "Sort By", OptionKind::Text});
    own.push_back({"order", "Order", OptionKind::Text, {{"ascending"}, {"descending"}}});
    return own;
}

Panel* createTablePanel(TableFiller fill, ViewState& state)
{
    return new TablePanel(state, fill);
}

Figure makeTableFigure(TableFiller fill, const Scene& scene, const Scope& scope, const ChartOptions& options,
                       const std::stop_token& stop)
{
    const SortedTable sorted = sortTable(makeTable(fill, scene.trace, scope, options, stop), options);
    Figure figure = tableFigure(scene, sorted);
    figure.warning = sortWarning(sorted, options);
    return figure;
}

void writeFilledTable(TableFiller fill, std::ostream& out, const Trace& trace, const Scope& scope,
                      const ChartOptions& options, const std::stop_token& stop)
{
    writeTableAsCsv(out, sortTable(makeTable(fill, trace, scope, options, stop), options));
}

} // namespace warpline
