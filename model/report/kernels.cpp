// One row per kernel, with the spread of its durations.
#include "model/query/call_counters.h"
#include "model/report/cells.h"

#include <algorithm>

namespace warpline {
namespace {

void produceKernels(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    std::vector<KernelClassStatistics> rows = queryKernelClasses(trace, scope, KernelSplit::None, stop);
    std::ranges::sort(rows, {}, [](const KernelClassStatistics& row) { return std::pair(-row.total, row.appearance); });
    const std::vector<CounterColumn> counters = kernelCounterColumns(trace);
    const auto counted = queryKernelCounters(trace, scope, KernelSplit::None, counters, stop);
    for (const KernelClassStatistics& row : rows) {
        const Function& function = trace.definitions()[row.key.function];
        std::vector<Cell> cells{function.name,
                                function.rawName,
                                row.calls,
                                toCell(row.total),
                                row.meanNs,
                                row.medianNs,
                                toCell(row.durations.min),
                                toCell(row.durations.max),
                                row.stddevNs,
                                function.shortName};
        for (std::size_t i = 0; i < counters.size(); ++i)
            cells.push_back(counterCell(counted.at(row.key)[i], counters[i].whole));
        sink(cells);
    }
}

std::vector<std::string> kernelCounterNames(const Trace& trace)
{
    std::vector<std::string> names;
    for (const CounterColumn& column : kernelCounterColumns(trace))
        names.push_back(column.name);
    return names;
}

} // namespace

Report kernelsReport()
{
    return {"kernels",
            "Kernels",
            {"name", "raw_name", "calls", "total_ns", "mean_ns", "median_ns", "min_ns", "max_ns", "stddev_ns",
             "short_name"},
            produceKernels,
            kernelCounterNames};
}

} // namespace warpline
