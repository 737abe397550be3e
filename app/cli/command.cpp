#include "app/cli/command.h"

namespace warpline {

Action defineRecord(CLI::App& parser);
Action defineInfo(CLI::App& parser);
Action defineStats(CLI::App& parser);
Action defineRender(CLI::App& parser);

std::span<const Command> allCommands()
{
    static constexpr std::array commands{
        Command{"record", "Run a command and record it", defineRecord},
        Command{"info", "Describe a trace and list its problems", defineInfo},
        Command{"stats", "Print a report as a table, CSV or JSON", defineStats},
        Command{"render", "Draw a chart as PNG, SVG or PDF; needs no display", defineRender},
    };
    return commands;
}

void addTraceArgument(CLI::App& parser, std::string& trace)
{
    parser.add_option("TRACE", trace, "A trace file, or the folder that holds it")
        ->type_name("")
        ->required()
        ->check([](const std::string& name) { return std::string(name.empty() ? "the name is empty" : ""); });
}

void addScopeOptions(CLI::App& parser, ScopeOptions& options)
{
    const auto add = [&](const char* name, const char* type, std::string& value, const char* help) {
        parser.add_option(name, value, help)->type_name(type)->group("Narrowing");
    };
    add("--from", "TIME", options.from, "Start here, counted from the first event: 1.5s, 20ms, 0.7us, 350ns");
    add("--to", "TIME", options.to, "Stop before this time");
    add("--ranks", "LIST", options.ranks, "Only these ranks: 0-3,7");
    add("--match", "REGEX", options.match, "Only functions whose name contains a match");
}

void addOutputOptions(CLI::App& parser, OutputOptions& options)
{
    parser.add_option("-o,--output", options.file, "Write here instead of to standard output")->type_name("FILE");
    parser.add_option("--format", options.format, "Default: by the extension of -o, else a table")
        ->check(CLI::IsMember({"table", "csv", "json"}))
        ->option_text("table|csv|json");
}

} // namespace warpline
