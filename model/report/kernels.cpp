// One row per kernel, with the spread of its durations.
#include "model/query/kernel_classes.h"
#include "model/report/cells.h"

#include <algorithm>

namespace warpline {
namespace {

void produceKernels(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    std::vector<KernelClassStatistics> rows = queryKernelClasses(trace, scope, KernelSplit::None, stop);
    std::ranges::sort(rows, {}, [](const KernelClassStatistics& row) { return std::pair(-row.total, row.appearance); });
    for (const KernelClassStatistics& row : rows) {
        const Function& function = trace.definitions()[row.key.function];
        sink({function.name, function.rawName, row.calls, toCell(row.total), row.meanNs, row.medianNs,
              toCell(row.durations.min), toCell(row.durations.max), row.stddevNs});
    }
}

} // namespace

Report kernelsReport()
{
    return {"kernels",
            "Kernels",
            {"name", "raw_name", "calls", "total_ns", "mean_ns", "median_ns", "min_ns", "max_ns", "stddev_ns"},
            produceKernels};
}

} // namespace warpline
