// One row per kernel launch, by start.
#include "model/query/gpu.h"
#include "model/report/cells.h"
#include "model/report/units.h"

namespace warpline {
namespace {

void produceLaunches(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    const auto number = [](std::int64_t value) { return value < 0 ? Cell() : Cell(value); };
    const auto extent = [](const std::string& text) { return text.empty() ? Cell() : Cell(text); };
    for (const Operation& kernel : queryLaunches(trace, scope, stop)) {
        throwIfStopped(stop);
        const Location& stream = definitions[kernel.location];
        sink({definitions[kernel.function].name, toCell(stream.process), number(stream.device), number(stream.stream),
              toCell(kernel.start), toCell(kernel.duration), toCell(kernel.launchTime),
              extent(formatExtent(kernel.grid)), extent(formatExtent(kernel.block)), toCell(kernel.registers),
              toCell(kernel.sharedBytes)});
    }
}

} // namespace

Report launchesReport()
{
    return {"launches",
            "Kernel launches",
            {"name", "rank", "device", "stream", "start_ns", "duration_ns", "launch_ns", "grid", "block", "registers",
             "shared_bytes"},
            produceLaunches};
}

} // namespace warpline
