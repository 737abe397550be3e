// `warpline render`: checks the request, then lets `warpline-gui` draw it.
#include "app/cli/command.h"
#include "app/cli/window.h"

#include <fmt/format.h>

namespace warpline {
namespace {

constexpr int smallestPictureSide = 100;
constexpr int largestPictureSide = 16384;

struct RenderOptions {
    RenderRequest request;
    std::vector<int> size;
    std::string theme = "light";
};

int runRender(const RenderOptions& options)
{
    RenderRequest request = options.request;
    const std::string extension = lowerCaseExtension(request.output);
    if (extension != ".png" && extension != ".svg" && extension != ".pdf")
        throw Error(fmt::format("Cannot tell the format of {}. End its name in .png, .svg or .pdf.", request.output));
    if (!options.size.empty()) {
        request.width = options.size[0];
        request.height = options.size[1];
    }
    request.dark = options.theme == "dark";

    std::vector<std::string> arguments = renderArguments(request);
    arguments.insert(arguments.begin(), "--render");
    execGui(arguments);
}

} // namespace

Action defineRender(CLI::App& parser)
{
    auto options = std::make_shared<RenderOptions>();
    addTraceArgument(parser, options->request.trace);
    parser.add_option("-o,--output", options->request.output, "The picture: a .png, .svg or .pdf file")
        ->type_name("FILE")
        ->required();
    parser.add_option("--chart", options->request.chart, "timeline (the default), overview, functions or kernels")
        ->type_name("NAME");
    parser.add_option("--size", options->size, "In pixels; default: 1600 wide, and as high as the chart needs")
        ->delimiter('x')
        ->expected(2)
        ->allow_extra_args(false)
        ->check(CLI::Range(smallestPictureSide, largestPictureSide))
        ->option_text("WxH");
    parser.add_option("--theme", options->theme, "Default: light")
        ->check(CLI::IsMember({"light", "dark"}))
        ->option_text("light|dark");
    addScopeOptions(parser, options->request.scope);
    return [options] { return runRender(*options); };
}

} // namespace warpline
