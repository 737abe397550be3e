// `warpline render`: checks the request, then lets `warpline-gui` draw it.
#include "app/cli/command.h"
#include "app/cli/window.h"

#include <fmt/format.h>

#include <sstream>

namespace warpline {
namespace {

constexpr int smallestPictureSide = 100;
constexpr int largestPictureSide = 16384;

struct RenderOptions {
    RenderRequest request;
    std::string size;
    std::string theme = "light";
};

void readPictureSize(const std::string& text, RenderRequest& request)
{
    std::istringstream in(text);
    char times = 0;
    in >> request.width >> times >> request.height;
    const auto fits = [](int side) { return side >= smallestPictureSide && side <= largestPictureSide; };
    if (!in || !in.eof() || (times != 'x' && times != 'X') || !fits(request.width) || !fits(request.height)) {
        throw Error(fmt::format("--size: '{}' is no size. Write it like 1600x900, with {} to {} pixels a side.", text,
                                smallestPictureSide, largestPictureSide));
    }
}

int runRender(const RenderOptions& options)
{
    RenderRequest request = options.request;
    const std::string extension = lowerCaseExtension(request.output);
    if (extension != ".png" && extension != ".svg" && extension != ".pdf")
        throw Error(fmt::format("Cannot tell the format of {}. End its name in .png, .svg or .pdf.", request.output));
    if (!options.size.empty())
        readPictureSize(options.size, request);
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
    parser.add_option("--chart", options->request.chart, "One of the charts below; default: timeline")
        ->type_name("NAME");
    parser
        .add_option("--option", options->request.options,
                    "One of the chart's options; may be repeated. A wrong one lists them")
        ->option_text("KEY=VALUE")
        ->allow_extra_args(false);
    parser.add_option("--size", options->size, "In pixels; default: 1600 wide, and as high as the chart needs")
        ->option_text("WxH");
    parser.add_option("--theme", options->theme, "Default: light")
        ->check(CLI::IsMember({"light", "dark"}))
        ->option_text("light|dark");
    addScopeOptions(parser, options->request.scope);
    parser.footer(fmt::format("Charts:\n  {}", fmt::join(chartNames, " ")));
    return [options](const auto&) { return runRender(*options); };
}

} // namespace warpline
