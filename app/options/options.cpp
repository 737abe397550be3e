#include "app/options/options.h"

#include "model/trace/environment.h"

namespace warpline {

namespace {

/// Pairs of a flag and its value follow them.
constexpr std::size_t fixedRenderArguments = 7;

} // namespace

std::vector<std::string> renderArguments(const RenderRequest& request)
{
    std::vector<std::string> arguments{request.trace.path,
                                       request.output,
                                       request.chart,
                                       std::to_string(request.width),
                                       std::to_string(request.height),
                                       request.dark ? "dark" : "light",
                                       request.trace.align ? "aligned" : "recorded"};
    std::ranges::move(partWords(request.trace.part), std::back_inserter(arguments));
    for (const auto& [flag, values] : request.scope) {
        for (const std::string& value : values)
            arguments.insert(arguments.end(), {flag, value});
    }
    for (const std::string& option : request.options)
        arguments.insert(arguments.end(), {"--option", option});
    return arguments;
}

RenderRequest parseRenderArguments(const std::vector<std::string>& arguments)
{
    if (arguments.size() < fixedRenderArguments || (arguments.size() - fixedRenderArguments) % 2 != 0)
        throw Error("warpline-gui --render is for warpline's own use. Run `warpline render` instead.");
    RenderRequest request{.trace = {arguments[0], arguments[6] == "aligned"},
                          .output = arguments[1],
                          .chart = arguments[2],
                          .width = std::stoi(arguments[3]),
                          .height = std::stoi(arguments[4]),
                          .dark = arguments[5] == "dark"};
    std::vector<std::string> pairs(arguments.begin() + fixedRenderArguments, arguments.end());
    request.trace.part = takePartWords(pairs);
    for (std::size_t i = 0; i < pairs.size(); i += 2)
        (pairs[i] == "--option" ? request.options : request.scope[pairs[i]]).push_back(pairs[i + 1]);
    return request;
}

std::filesystem::path exampleTrace()
{
    return installationRoot() / WARPLINE_DATA_DIR / "example";
}

} // namespace warpline
