// One row per kernel launch, by start.
#include "model/query/details.h"
#include "model/report/cells.h"
#include "model/report/units.h"
#include "model/trace/fact_names.h"

#include <algorithm>

namespace warpline {
namespace {

/// Only a recording with call paths has them, and finding them takes longer than all the rest.
std::vector<std::string> launchPathColumns(const Trace& trace)
{
    const std::vector<std::string>& strings = trace.definitions().strings;
    if (std::ranges::find(strings, facts::calledFrom) == strings.end())
        return {};
    return {"source", "path"};
}

std::pair<std::string, std::string> launchPathOf(const Trace& trace, CallId launch)
{
    const CallDetails details = queryCallDetails(trace, launch);
    const auto source = std::ranges::find(details.facts, facts::calledFrom, &Fact::name);
    std::string path = trace.definitions()[details.call.function].name;
    for (const Call& parent : details.parents)
        path.insert(0, trace.definitions()[parent.function].name + ';');
    return {source == details.facts.end() ? "" : source->value,
            details.parents.size() == detailLimit ? "…;" + path : path};
}

void produceLaunches(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    const auto number = [](std::int64_t value) { return value < 0 ? Cell() : Cell(value); };
    const auto text = [](const std::string& words) { return words.empty() ? Cell() : Cell(words); };
    const bool hasPaths = !launchPathColumns(trace).empty();
    for (const Operation& kernel : queryLaunches(trace, scope, stop)) {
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
        const auto [source, path]
            = hasPaths && kernel.launch ? launchPathOf(trace, *kernel.launch) : std::pair<std::string, std::string>();
        if (hasPaths)
            cells.insert(cells.end(), {text(source), text(path)});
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
