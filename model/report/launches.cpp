// One row per kernel launch, by start.
#include "model/query/details.h"
#include "model/report/cells.h"
#include "model/report/units.h"
#include "model/trace/fact_names.h"

#include <algorithm>

namespace warpline {
namespace {

constexpr std::size_t launchPathsAtOnce = 2048;

/// Only a recording with call paths has them, and finding them takes longer than all the rest.
std::vector<std::string> launchPathColumns(const Trace& trace)
{
    const std::vector<std::string>& strings = trace.definitions().strings;
    if (std::ranges::find(strings, facts::calledFrom) == strings.end())
        return {};
    return {"source", "path"};
}

/// Of the next so many kernels, since each query may be a round trip.
std::vector<LaunchPath> launchPathsOf(const Trace& trace, std::span<const Operation> kernels)
{
    std::vector<std::optional<CallId>> launches;
    for (const Operation& kernel : kernels.first(std::min(kernels.size(), launchPathsAtOnce)))
        launches.push_back(kernel.launch);
    return queryLaunchPaths(trace, launches);
}

void produceLaunches(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    const auto number = [](std::int64_t value) { return value < 0 ? Cell() : Cell(value); };
    const auto text = [](const std::string& words) { return words.empty() ? Cell() : Cell(words); };
    const bool hasPaths = !launchPathColumns(trace).empty();
    const std::vector<Operation> kernels = queryLaunches(trace, scope, stop);
    std::vector<LaunchPath> paths;
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        const Operation& kernel = kernels[i];
        throwIfStopped(stop);
        const Location& stream = definitions[kernel.location];
        const std::string grid = formatExtent(kernel.grid);
        const std::string block = formatExtent(kernel.block);
        std::vector<Cell> cells{definitions[kernel.function].name,
                                toCell(stream.process),
                                number(stream.device),
                                number(stream.stream),
                                toCell(kernel.start),
                                toCell(kernel.duration),
                                toCell(kernel.launchTime),
                                text(grid),
                                text(block),
                                toCell(kernel.registers),
                                toCell(kernel.sharedBytes)};
        if (hasPaths) {
            if (i % launchPathsAtOnce == 0)
                paths = launchPathsOf(trace, std::span(kernels).subspan(i));
            const LaunchPath& launch = paths.at(i % launchPathsAtOnce);
            cells.insert(cells.end(), {text(launch.source), text(launch.path)});
        }
        sink(cells);
    }
}

} // namespace

Report launchesReport()
{
    return {"launches",
            "Kernel launches",
            {"name", "rank", "device", "stream", "start_ns", "duration_ns", "launch_ns", "grid", "block", "registers",
             "shared_bytes"},
            produceLaunches,
            launchPathColumns};
}

} // namespace warpline
