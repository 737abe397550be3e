// The kernel table: the kernels that start in the range, with the spread of their durations.
#include "model/query/gpu.h"
#include "views/charts/chart.h"
#include "views/core/text.h"
#include "views/tables/table_panel.h"

namespace warpline {

namespace {

/// It sorts by how widely the durations spread.
TableCell histogramCell(const KernelStatistics& kernel)
{
    TableCell cell{durationText(kernel.min) + " to " + durationText(kernel.max),
                   kernel.stddevNs / std::max(kernel.meanNs, 1.0)};
    const auto peak = static_cast<float>(*std::max_element(kernel.histogram.begin(), kernel.histogram.end()));
    for (const std::uint64_t count : kernel.histogram)
        cell.bins.push_back(static_cast<float>(count) / std::max(peak, 1.0F));
    return cell;
}

Table kernelTable(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    Table table{.columns = {{"Name", ColumnKind::Name},
                            {"Share", ColumnKind::Bar, 6},
                            {"Total"},
                            {"Calls"},
                            {"Mean", ColumnKind::Number, 5},
                            {"Median", ColumnKind::Number, 2},
                            {"Min", ColumnKind::Number, 4},
                            {"Max", ColumnKind::Number, 3},
                            {"Durations", ColumnKind::Histogram, 1}},
                .sortColumn = 2};
    std::uint64_t launches = 0;
    Nanoseconds total{};
    const std::vector<KernelStatistics> kernels = queryKernels(trace, scope, stop);
    for (const KernelStatistics& kernel : kernels) {
        launches += kernel.calls;
        total += kernel.total;
    }
    for (const KernelStatistics& kernel : kernels) {
        table.rows.push_back({kernel.function,
                              {{functionLabel(trace.definitions()[kernel.function])},
                               shareCell(kernel.total, kernels.front().total, total),
                               durationCell(static_cast<double>(kernel.total.count())),
                               countCell(kernel.calls),
                               durationCell(kernel.meanNs),
                               durationCell(kernel.medianNs),
                               durationCell(static_cast<double>(kernel.min.count())),
                               durationCell(static_cast<double>(kernel.max.count())),
                               histogramCell(kernel)},
                              kernel.longest});
    }
    table.note = rangeText(scope.range) + " · " + countCell(launches).text + (launches == 1 ? " launch" : " launches");
    if (trace.definitions().kernels == 0)
        table.emptyReason = "This trace has no kernels";
    else if (scope.filter == Filter{})
        table.emptyReason = "No kernel starts in this range";
    else
        table.emptyReason = "No kernel that passes the filter starts in this range";
    return table;
}

} // namespace

Chart kernelsChart()
{
    return {.name = "kernels",
            .title = "Kernels",
            .placement = Placement::Bottom,
            .report = "kernels",
            .opensWith = [](const Definitions& definitions) { return definitions.kernels > 0; },
            .createPanel = [](ViewState& state) -> Panel* { return new TablePanel(state, kernelTable); },
            .makeFigure
            = [](const Scene& scene, const Scope& scope, const ChartOptions&,
                 const std::stop_token& stop) { return tableFigure(scene, kernelTable(scene.trace, scope, stop)); }};
}

} // namespace warpline
