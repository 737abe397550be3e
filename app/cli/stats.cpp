// `warpline stats`: one report of the list in model/report.
#include "app/cli/command.h"

#include <fmt/format.h>

namespace warpline {
namespace {

struct StatsOptions {
    std::string trace;
    std::string report = "functions";
    OutputOptions output;
    ScopeOptions scope;
};

int runStats(const StatsOptions& options)
{
    const Report& report = findReport(options.report);
    const SavedView view = viewOf(options.scope);
    writeOutput(options.trace, options.output, [&](std::ostream& out, const Trace& trace) {
        const Narrowed part = narrow(trace, view, options.scope);
        writeReport(out, outputFormat(options.output), report, part.trace, part.scope);
    });
    return 0;
}

} // namespace

Action defineStats(CLI::App& parser)
{
    auto options = std::make_shared<StatsOptions>();
    addTraceArgument(parser, options->trace);
    parser.add_option("--report", options->report, "One of the reports below; default: functions")->type_name("NAME");
    addOutputOptions(parser, options->output);
    addScopeOptions(parser, options->scope);

    std::string footer = "Reports and their columns:";
    for (const Report& report : allReports())
        footer += fmt::format("\n  {:<14}{}", report.name, fmt::join(report.columns, " "));
    parser.footer(footer);
    return [options](const auto&) { return runStats(*options); };
}

} // namespace warpline
