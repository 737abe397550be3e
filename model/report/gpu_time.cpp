// What each GPU did with its time, why its streams stood idle, and what the host did meanwhile.
#include "model/analysis/gpu_time.h"
#include "model/report/cells.h"

#include <algorithm>

namespace warpline {
namespace {

void produceDeviceTimes(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    for (const DeviceTime& row : queryDeviceTimes(trace, scope, stop)) {
        sink({toCell(row.rank), row.device < 0 ? Cell() : Cell(row.device), toCell(row.span.length()),
              toCell(row.compute), toCell(row.communication), toCell(row.overlapped), toCell(row.idle())});
    }
}

void produceIdleCauses(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    const GpuIdle idle = queryGpuIdle(trace, scope, stop);
    if (std::ranges::all_of(idle.causes, [](const IdleStatistics& cause) { return cause.gaps == 0; })
        && queryDeviceTimes(trace, scope, stop).empty())
        return;
    for (std::size_t i = 0; i < idleCauseCount; ++i) {
        const IdleStatistics& row = idle.causes[i];
        sink({idleCauseName(static_cast<IdleCause>(i)), toCell(row.total), row.gaps,
              toCell(row.longest.range.length())});
    }
}

void produceGapFillers(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    for (const GapFiller& row : queryGpuIdle(trace, scope, stop).fillers) {
        if (row.function == FunctionId::None) {
            sink({std::string_view("(outside recorded calls)"), Cell(), Cell(), toCell(row.total)});
            continue;
        }
        const Function& function = trace.definitions()[row.function];
        sink({function.name, function.rawName, trace.definitions()[function.shownGroup()].name, toCell(row.total)});
    }
}

} // namespace

Report gpuReport()
{
    return {"gpu",
            "GPU time",
            {"rank", "device", "span_ns", "compute_ns", "communication_ns", "overlapped_ns", "idle_ns"},
            produceDeviceTimes};
}

Report gpuIdleReport()
{
    return {"gpu-idle", "GPU idle time by cause", {"cause", "idle_ns", "gaps", "longest_ns"}, produceIdleCauses};
}

Report gpuIdleFunctionsReport()
{
    return {"gpu-idle-functions",
            "GPU idle time by host function",
            {"name", "raw_name", "group", "idle_ns"},
            produceGapFillers};
}

} // namespace warpline
