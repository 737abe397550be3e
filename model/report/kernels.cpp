// One row per kernel, with the spread of its durations.
#include "model/query/gpu.h"
#include "model/report/cells.h"

namespace warpline {
namespace {

void produceKernels(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    for (const KernelStatistics& row : queryKernels(trace, scope, stop)) {
        const Function& function = trace.definitions()[row.function];
        sink({function.name, function.rawName, row.calls, toCell(row.total), row.meanNs, row.medianNs, toCell(row.min),
              toCell(row.max), row.stddevNs});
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
