// `warpline convert`: a trace, or a part of it, as OTF2 or Chrome JSON.
#include "model/export/convert/convert.h"

#include "app/cli/command.h"
#include "model/query/query_progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <future>
#include <iostream>

namespace warpline {
namespace {

constexpr const char* convertHelpFooter = R"(OUT decides the format:
  part/  or  part.otf2           OTF2, for Vampir and Scalasca's tools
  part.json  or  part.json.gz    Chrome JSON, for Perfetto and chrome://tracing
The result gives the same reports as the source does under the same options. Its time zero is --from.
What it does not hold is named on standard error.)";

struct ConvertOptions {
    TraceArgument trace;
    std::string output;
    ScopeOptions scope;
};

std::atomic<int> stoppingSignal = 0;

/// Shows progress on a terminal. A signal cancels the work, so that no half of the output is left, and then ends the
/// program as it would have.
std::vector<std::string> convertWatched(const Narrowed& part, const std::string& output)
{
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        if (std::signal(number, [](int caught) { stoppingSignal = caught; }) == SIG_IGN)
            std::signal(number, SIG_IGN);
    }
    const bool shows = isatty(STDERR_FILENO) != 0;
    std::stop_source stop;
    const ProgressWatch watch(stop.get_token());
    auto losses = std::async(std::launch::async,
                             [&] { return convertTrace(part.trace, part.scope, output, stop.get_token()); });
    while (losses.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
        if (stoppingSignal != 0)
            stop.request_stop();
        if (shows)
            std::cerr << fmt::format("\rConverting: {:.0f}%", 100 * watch.share().value_or(0));
    }
    if (shows)
        std::cerr << "\r\033[K";
    if (stoppingSignal != 0) {
        std::signal(stoppingSignal, SIG_DFL);
        std::raise(stoppingSignal);
    }
    return losses.get();
}

int runConvert(const ConvertOptions& options)
{
    const SavedView view = viewOf(options.scope);
    checkTraceOutput(options.trace.path, options.output);
    withTrace(options.trace, [&](const Trace& trace) {
        for (const std::string& loss : convertWatched(narrow(trace, view, options.scope), options.output))
            std::cerr << "warpline: note: " << printable(loss) << '\n';
    });
    return 0;
}

} // namespace

Action defineConvert(CLI::App& parser)
{
    auto options = std::make_shared<ConvertOptions>();
    addTraceArgument(parser, options->trace);
    parser.add_option("-o,--output", options->output, "A folder, or a name that ends in .otf2, .json or .json.gz")
        ->type_name("OUT")
        ->required()
        ->check([](const std::string& name) {
            return std::string(name.empty() || name == "-" ? "a trace is written to a file or a folder: name one" : "");
        });
    addScopeOptions(parser, options->scope);
    parser.footer(convertHelpFooter);
    return [options](const auto&) { return runConvert(*options); };
}

} // namespace warpline
