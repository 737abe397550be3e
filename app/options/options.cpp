#include "app/options/options.h"

#include "model/report/units.h"

#include <fmt/format.h>

namespace warpline {

Scope resolveScope(const ScopeOptions& options, const Definitions& definitions)
{
    Scope scope{definitions.wholeRange(), {{}, options.match}};
    if (!options.from.empty())
        scope.range.from = parseTime(options.from);
    if (!options.to.empty())
        scope.range.to = parseTime(options.to);
    if (scope.range.from >= scope.range.to) {
        throw Error(fmt::format("The window is empty: --from must lie before --to, and the trace ends at {}.",
                                formatInstant(definitions.duration)));
    }
    if (!options.ranks.empty())
        scope.filter.ranks = parseRanks(options.ranks, definitions.processes.size());
    nameMatcher(scope.filter); // Refuses a malformed expression before any output is written.
    return scope;
}

std::vector<std::string> renderArguments(const RenderRequest& request)
{
    return {request.trace,
            request.output,
            request.chart,
            std::to_string(request.width),
            std::to_string(request.height),
            request.dark ? "dark" : "light",
            request.scope.from,
            request.scope.to,
            request.scope.ranks,
            request.scope.match};
}

RenderRequest parseRenderArguments(const std::vector<std::string>& arguments)
{
    if (arguments.size() != renderArguments({}).size())
        throw Error("warpline-gui --render is for warpline's own use. Run `warpline render` instead.");
    return {.trace = arguments[0],
            .output = arguments[1],
            .chart = arguments[2],
            .width = std::stoi(arguments[3]),
            .height = std::stoi(arguments[4]),
            .dark = arguments[5] == "dark",
            .scope = {arguments[6], arguments[7], arguments[8], arguments[9]}};
}

std::filesystem::path installationRoot()
{
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

std::filesystem::path exampleTrace()
{
    return installationRoot() / WARPLINE_DATA_DIR / "example";
}

} // namespace warpline
