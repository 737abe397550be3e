// The kernel table: the kernels that start in the range, with the spread of their durations and their time in queue.
#include "model/query/in_parallel.h"
#include "model/query/kernel_classes.h"
#include "model/report/cells.h"
#include "model/report/units.h"
#include "views/core/text.h"
#include "views/tables/table_cells.h"
#include "views/tables/table_chart.h"

#include <algorithm>

namespace warpline {

namespace {

/// In the order of KernelSplit.
OptionSpec kernelSplitOption()
{
    return {.key = "split",
            .title = "Split By",
            .choices = {{"none", "Nothing"},
                        {"shape", "Launch Shape"},
                        {"device", "Device"},
                        {"stream", "Stream"},
                        {"nvtx", "NVTX Range"},
                        {"construct", "OpenACC or Kokkos Construct"}}};
}

TableColumn kernelSplitColumn(KernelSplit split)
{
    const std::array<TableColumn, 5> columns{{{"shape", "Grid, block"},
                                              {"device", "Device"},
                                              {"stream", "Stream"},
                                              {"nvtx_range", "NVTX range"},
                                              {"construct", "Construct"}}};
    return columns.at(indexOf(split) - 1);
}

TableCell launchShapeCell(SummaryTable& table, const KernelClass& key)
{
    if (key.grid == Extent{} && key.block == Extent{})
        return missingCell("shape unknown");
    double threads = 1;
    for (std::size_t axis = 0; axis < key.grid.size(); ++axis)
        threads *= std::max<double>(key.grid[axis], 1) * std::max<double>(key.block[axis], 1);
    const auto text = [](const Extent& extent) { return extent == Extent{} ? "?" : formatExtent(extent); };
    return labelCell(table.keep(text(key.grid) + ", " + text(key.block)), threads);
}

TableCell kernelSplitCell(SummaryTable& table, const KernelClass& key, KernelSplit split)
{
    const Definitions& definitions = table.trace.definitions();
    switch (split) {
    case KernelSplit::Shape:
        return launchShapeCell(table, key);
    case KernelSplit::Device: {
        const std::string device = key.device < 0 ? "unknown GPU" : "GPU " + std::to_string(key.device);
        return labelCell(table.keep(definitions[key.rank].name + " · " + device), indexOf(key.rank));
    }
    case KernelSplit::Stream:
        return labelCell(table.keep(definitions.fullName(key.stream)), indexOf(key.stream));
    default:
        if (key.range == FunctionId::None)
            return missingCell(key.launchUnknown ? "launch unknown" : "none on its thread");
        return functionCell(definitions[key.range]);
    }
}

TableRow kernelClassRow(SummaryTable& table, const KernelClassStatistics& kernel, KernelSplit split)
{
    const Function& function = table.trace.definitions()[kernel.key.function];
    const TableCell mean = meanDurationCell(kernel.total, kernel.calls);
    TableRow row{{functionCell(function),
                  durationCell(kernel.total),
                  {kernel.calls},
                  mean,
                  {kernel.medianNs},
                  durationCell(kernel.durations.min),
                  durationCell(kernel.durations.max),
                  meanDurationCell(kernel.queueTotal, kernel.queued),
                  kernel.queued > 0 ? durationCell(kernel.queueMax) : TableCell{},
                  // The histogram sorts by how widely the durations spread.
                  {kernel.stddevNs / std::max(*numberIn(mean.value), 1.0)},
                  {kernel.stddevNs},
                  {kernel.queued},
                  {function.rawName}},
                 function.shownGroup(),
                 kernel.key.function};
    if (split != KernelSplit::None)
        row.cells.insert(row.cells.begin() + 1, kernelSplitCell(table, kernel.key, split));
    return row;
}

void fillKernelTable(SummaryTable& table, const ChartOptions& options, const std::stop_token& stop)
{
    const auto split = static_cast<KernelSplit>(chosenPlace(kernelSplitOption(), options));
    table.columns = {{"name", "Name"},
                     {"total_ns", "Total", ColumnKind::Duration},
                     {"calls", "Calls", ColumnKind::Count, 2},
                     {"mean_ns", "Mean", ColumnKind::Duration, 7},
                     {"median_ns", "Median", ColumnKind::Duration, 3},
                     {"min_ns", "Min", ColumnKind::Duration, 6},
                     {"max_ns", "Max", ColumnKind::Duration, 5},
                     {"queue_mean_ns", "Mean queue", ColumnKind::Duration, 4},
                     {"queue_max_ns", "Max queue", ColumnKind::Duration, 8},
                     {"spread", "Durations", ColumnKind::Histogram, 1},
                     {"stddev_ns", "Standard deviation", ColumnKind::Duration, neverShown},
                     {"queued_calls", "Calls with a queue time", ColumnKind::Count, neverShown},
                     {"raw_name", {}, ColumnKind::Label, neverShown}};
    if (split != KernelSplit::None)
        table.columns.insert(table.columns.begin() + 1, kernelSplitColumn(split));

    std::vector<KernelClass> keys;
    std::uint64_t launches = 0;
    for (const KernelClassStatistics& kernel : queryKernelClasses(table.trace, table.scope, split, stop)) {
        throwIfStopped(stop);
        table.rows.push_back(kernelClassRow(table, kernel, split));
        table.histograms.push_back(kernel.durations);
        keys.push_back(kernel.key);
        launches += kernel.calls;
    }
    const std::vector<CounterColumn> counters = kernelCounterColumns(table.trace);
    const auto counted = queryKernelCounters(table.trace, table.scope, split, counters, stop);
    for (std::size_t i = 0; i < counters.size(); ++i) {
        table.columns.push_back(counterColumn(table, counters[i], "", 1));
        for (std::size_t row = 0; row < keys.size(); ++row)
            table.rows[row].cells.push_back({counterCell(counted.at(keys[row])[i], counters[i].whole)});
    }
    table.list = [&table, split, keys](std::size_t row, const Scope& scope, const std::stop_token& listing) {
        return listKernels(table.trace, scope, split, keys[row], listing);
    };
    table.rowsOf = [&table, split, keys](const Selection& selection) {
        std::vector<std::future<KernelClass>> asked;
        for (const Operation& kernel : selectedOperations(selection, OperationKind::Kernel))
            asked.push_back(
                askAlongside(table.trace, [&, kernel] { return kernelClassOf(table.trace, kernel, split); }));
        std::vector<KernelClass> selected(asked.size());
        std::ranges::transform(asked, selected.begin(), [](auto& answer) { return answer.get(); });
        return placesOf(keys, selected);
    };
    table.note = rangeText(table.scope.range) + " · " + countText(launches, "launch");
    table.emptyReason
        = table.trace.definitions().kernels == 0 ? "This trace has no kernels" : nothingStarts(table.scope, "kernel");
    table.finish("total_ns");
}

} // namespace

Chart kernelsChart()
{
    return tableChart<fillKernelTable>(
        {.name = "kernels",
         .title = "Kernels",
         .placement = Placement::Bottom,
         .report = "kernels",
         .opensWith = [](const Definitions& definitions) { return definitions.kernels > 0; },
         .options = [](const Definitions&) { return withSortOptions({kernelSplitOption()}); }});
}

} // namespace warpline
