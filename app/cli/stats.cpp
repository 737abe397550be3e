// `warpline stats`: one report of the list in model/report.
#include "app/cli/command.h"

#include <fmt/format.h>

namespace warpline {
namespace {

struct StatsOptions {
    TraceArgument trace;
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

/// Nsight Systems' reports are told by their columns, which have their unit in brackets.
std::string reportsHelp()
{
    std::string own;
    std::string nsight;
    for (const Report& report : allReports()) {
        if (report.columns.front().ends_with(')'))
            nsight += fmt::format("\n  {:<23}{}", report.name, report.title.substr(0, report.title.find(',')));
        else
            own += fmt::format("\n  {:<21}  {}", report.name, fmt::join(report.columns, " "));
    }
    return fmt::format("Reports and their columns:{}\n\nReports with the columns of `nsys stats`, for any trace:{}",
                       own, nsight);
}

} // namespace

Action defineStats(CLI::App& parser)
{
    auto options = std::make_shared<StatsOptions>();
    addTraceArgument(parser, options->trace);
    parser.add_option("--report", options->report, "One of the reports below; default: functions")->type_name("NAME");
    addOutputOptions(parser, options->output);
    addScopeOptions(parser, options->scope);

    parser.footer(reportsHelp());
    return [options](const auto&) { return runStats(*options); };
}

} // namespace warpline
