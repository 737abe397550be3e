// `warpline analyze`: the ranked findings. A page with pictures is left to `warpline-gui`.
#include "app/cli/command.h"
#include "app/cli/window.h"
#include "app/options/terminal_progress.h"
#include "model/export/findings_writer.h"

namespace warpline {
namespace {

constexpr const char* analyzeHelpFooter
    = R"(With -o FILE.html or FILE.pdf, and no --format, it writes one self-contained page with the findings, pictures
and tables. That needs no display. Without -o, the findings go to standard output.

Columns of CSV and JSON:
  kind title cost_ns share share_of_window phase sentence advice caveat evidence from_ns to_ns ranks)";

struct AnalyzeOptions {
    TraceArgument trace;
    OutputOptions output;
    ScopeOptions scope;
};

Diagnosis diagnoseWithProgress(const Narrowed& part)
{
    const TerminalProgress progress("Analysing");
    return queryDiagnosis(part.trace, part.scope, progress.token());
}

int runAnalyze(const AnalyzeOptions& options)
{
    const std::string extension = lowerCaseExtension(options.output.file);
    if (options.output.format.empty() && (extension == ".html" || extension == ".htm" || extension == ".pdf")) {
        std::vector<std::string> arguments
            = renderArguments({.trace = options.trace, .output = options.output.file, .scope = options.scope});
        arguments.insert(arguments.begin(), "--findings-page");
        execGui(arguments);
    }
    const SavedView view = viewOf(options.scope);
    writeOutput(options.trace, options.output, [&](std::ostream& out, const Trace& trace) {
        const Narrowed part = narrow(trace, view, options.scope);
        writeFindings(out, outputFormat(options.output), part.trace.definitions(), diagnoseWithProgress(part));
    });
    return 0;
}

} // namespace

Action defineAnalyze(CLI::App& parser)
{
    auto options = std::make_shared<AnalyzeOptions>();
    addTraceArgument(parser, options->trace);
    addOutputOptions(parser, options->output);
    parser.get_option("--output")
        ->description("A .html or .pdf page; any other name takes the findings, as --format says");
    addScopeOptions(parser, options->scope);
    parser.footer(analyzeHelpFooter);
    return [options](const auto&) { return runAnalyze(*options); };
}

} // namespace warpline
