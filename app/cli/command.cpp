#include "app/cli/command.h"

namespace warpline {

Action defineRecord(CLI::App& parser);
Action defineInfo(CLI::App& parser);
Action defineStats(CLI::App& parser);
Action defineAnalyze(CLI::App& parser);
Action defineRender(CLI::App& parser);
Action defineConvert(CLI::App& parser);
Action defineCompare(CLI::App& parser);
Action defineServe(CLI::App& parser);

std::span<const Command> allCommands()
{
    static constexpr std::array commands{
        Command{"record", "Run a command and record it", defineRecord},
        Command{"info", "Describe a trace and list its problems", defineInfo},
        Command{"stats", "Print a report as a table, CSV or JSON", defineStats},
        Command{"analyze", "Say why a run is slow: ranked findings, or a page to send on", defineAnalyze},
        Command{"render", "Draw a chart as PNG, SVG or PDF; needs no display", defineRender},
        Command{"convert", "Write a trace, or a part of it, as OTF2 or Chrome JSON", defineConvert},
        Command{"compare", "List what changed between two runs, and fail on a slowdown", defineCompare},
        Command{"serve", "Hold a trace on a cluster for remote use, under mpirun or srun", defineServe},
    };
    return commands;
}

std::string traceNameComplaint(const std::string& name)
{
    return name.empty() ? "the name is empty" : "";
}

void addTraceArgument(CLI::App& parser, TraceArgument& trace)
{
    parser.add_option("TRACE", trace.path, "A trace file, the folder that holds it, or HOST:PATH")
        ->type_name("")
        ->required()
        ->check(traceNameComplaint);
    addAlignFlag(parser, trace.align);
    addPartOptions(parser, trace.part);
}

void addPartOptions(CLI::App& parser, TracePart& part)
{
    const auto addTime = [&](const char* name, std::optional<Nanoseconds>& time, const char* help) {
        return parser
            .add_option_function<std::string>(
                name, [&time](const auto& text) { time = parseTime(text); }, help)
            ->type_name("TIME");
    };
    for (CLI::Option* option :
         {parser.add_option("--open-ranks", part.ranks, "Read only these ranks: 0-3,7")->type_name("LIST"),
          addTime("--open-from", part.from, "Keep nothing that ends before this time"),
          addTime("--open-to", part.to, "Keep nothing that starts after this time")})
        option->group("Opening only a part");
}

void addAlignFlag(CLI::App& parser, bool& align)
{
    parser.add_flag("--align", align, "Move each rank in time so that collectives end together");
}

void addScopeOptions(CLI::App& parser, ScopeOptions& options)
{
    for (const ScopeFlag& flag : allScopeFlags()) {
        const auto take = [&options, &flag](const CLI::results_t& values) {
            options[flag.name] = values;
            return true;
        };
        parser.add_option(flag.name, take, flag.help)
            ->type_name(flag.type)
            ->multi_option_policy(flag.repeats ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::Throw)
            ->group("Narrowing");
    }
}

void addFormatOption(CLI::App& parser, std::string& format, const char* help)
{
    parser.add_option("--format", format, help)
        ->check(CLI::IsMember({"table", "csv", "json"}))
        ->option_text("table|csv|json");
}

void addOutputOptions(CLI::App& parser, OutputOptions& options)
{
    parser.add_option("-o,--output", options.file, "Write here instead of to standard output")->type_name("FILE");
    addFormatOption(parser, options.format, "Default: by the extension of -o, else a table");
}

} // namespace warpline
