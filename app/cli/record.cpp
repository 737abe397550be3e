// `warpline record`: its options. The work is in collector/launch.
#include "collector/launch/record.h"

#include "app/cli/command.h"
#include "app/cli/compare_values.h"
#include "app/cli/record_lists.h"
#include "collector/launch/filter_file.h"
#include "collector/launch/interfaces.h"
#include "collector/launch/job.h"
#include "collector/launch/system.h"
#include "model/trace/environment.h"

#include <fmt/format.h>

namespace warpline {
namespace {

constexpr const char* recordHelpFooter = R"(Examples:
  warpline record -- ./app input.dat
  warpline record -o run -- mpirun -n 4 ./app
  srun -n 4 warpline record -o run -- ./app

The exit status is the command's; 127 or 126 if it cannot start; 2 for bad usage.)";

struct RecordOptions {
    launch::Settings settings;
    std::vector<std::string> filterFiles;
    std::vector<std::string> rules; ///< Of --exclude and --include, in the order typed.
    std::vector<std::string> misplaced; ///< A command without `--` before it.
    OutputOptions listing;
    bool list = false;
    bool listCounters = false;
};

std::vector<std::string> gatherFilterRules(const RecordOptions& options)
{
    launch::FilterFile all;
    for (const std::string& file : options.filterFiles) {
        const launch::FilterFile read = launch::readFilterFile(file);
        all.rules.insert(all.rules.end(), read.rules.begin(), read.rules.end());
        all.warnings.insert(all.warnings.end(), read.warnings.begin(), read.warnings.end());
    }
    all.rules.insert(all.rules.end(), options.rules.begin(), options.rules.end());
    const auto includes = [](const std::string& rule) { return rule[0] == '+' || rule[0] == '>'; };
    if (!all.rules.empty() && std::ranges::all_of(all.rules, includes))
        all.warnings.emplace_back("The filter excludes nothing. To record only what it includes, first exclude '*'.");
    if (!all.warnings.empty() && launch::currentJob().rank == 0)
        std::ranges::for_each(all.warnings, launch::tell);
    return all.rules;
}

int runRecord(RecordOptions& options, const std::vector<std::string>& command)
{
    if (!options.misplaced.empty())
        throw Error(fmt::format("{0} was not expected. Put -- before the command: `warpline record -- {0}`.",
                                options.misplaced[0]));
    const bool lists = options.list || options.listCounters;
    if (lists && !command.empty())
        throw Error(
            fmt::format("{} runs no command. Leave one of them out.", options.list ? "--list" : "--list-counters"));
    if (!lists && !options.listing.format.empty())
        throw Error("--format requires --list or --list-counters.");
    options.settings.command = command;
    options.settings.libraries = installationRoot() / WARPLINE_LIBRARY_DIR;
    if (lists) {
        const auto write = options.list ? writeInterfaceList : writeCounterList;
        writeTo(options.listing,
                [&](std::ostream& out) { write(out, outputFormat(options.listing), options.settings.libraries); });
        return 0;
    }
    if (options.settings.command.empty())
        throw Error("Name the command to record, as in `warpline record -- ./app`. See `warpline record --help`.");
    launch::checkInterfaces(options.settings);
    options.settings.filterRules = gatherFilterRules(options);
    return launch::record(options.settings);
}

/// Adds an option whose value `take` converts. What it throws is reported with the option's name.
CLI::Option* addConverted(CLI::App& parser, const std::string& name, const char* type, const char* help,
                          const std::function<void(const std::string&)>& take)
{
    const auto checked = [name, take](const std::string& value) {
        try {
            if (value.empty())
                throw Error("the value is empty.");
            take(value);
        } catch (const Error& error) {
            throw Error(fmt::format("{}: {}", name, error.what()));
        }
    };
    return parser.add_option_function<std::string>(name, checked, help)->type_name(type);
}

void addSelectionOptions(CLI::App& parser, RecordOptions& options)
{
    launch::Settings& settings = options.settings;
    parser.option_defaults()->group("What to record");
    parser.add_option("--without", settings.without, "Leave these interfaces out: cuda,nvtx. See --list")
        ->option_text("LIST")
        ->delimiter(',')
        ->allow_extra_args(false);
    parser.add_option("--filter", options.filterFiles, "A filter in Score-P's format")
        ->option_text("FILE")
        ->allow_extra_args(false);
    const auto addRule = [&](const char* name, char sign, const char* help) {
        addConverted(parser, name, "GLOB", help, [&options, sign](const std::string& glob) {
            if (glob.find('\n') != std::string::npos)
                throw Error("a pattern must be one line.");
            options.rules.push_back(sign + glob);
        })->trigger_on_parse();
    };
    addRule("--exclude", '-', "Leave out functions with such a name");
    addRule("--include", '+', "Keep them after all; the last rule that matches decides");
    CLI::Option* throttle = addConverted(
        parser, "--throttle", "CALLS,TIME", "Drop functions this frequent and short; default: 100000,10us",
        [&](const std::string& text) { settings.throttle = launch::parseThrottle(text); });
    parser
        .add_flag_callback(
            "--no-throttle", [&] { settings.throttle.calls = 0; }, "Keep every call")
        ->excludes(throttle);
}

void addMeasurementOptions(CLI::App& parser, launch::Settings& settings)
{
    parser.option_defaults()->group("What to measure besides");
    parser.add_flag_callback(
        "--sample", [&] { settings.sampleRate = settings.sampleRate ? settings.sampleRate : 1000; },
        "Sample the call paths of host threads, and note that of each launch");
    parser.add_option("--sample-rate", settings.sampleRate, "Sample this often a second; default: 1000")
        ->option_text("HZ")
        ->check(CLI::Range(1, 10'000));
    const auto addList = [&](const char* name, std::vector<std::string>& list, const char* help) {
        parser.add_option(name, list, help)->option_text("LIST")->delimiter(',')->allow_extra_args(false);
    };
    addList("--counters", settings.counters, "PAPI's counters, for each thread: PAPI_TOT_CYC,perf::PAGE-FAULTS");
    addList("--gpu-counters", settings.gpuCounters, "GPU metrics over time; 'default' is a usual choice");
    addList("--kernel-counters", settings.kernelCounters, "GPU metrics for each kernel, or 'default'. Replays kernels");
    parser.add_flag("--gpu-power", settings.gpuPower, "Power, clocks and memory of the GPUs in use");
}

void addValueOptions(CLI::App& parser, launch::Settings& settings)
{
    parser.option_defaults()->group("Values, for `warpline compare --values`");
    parser.add_flag("--values", settings.values, "Save the arrays that the program gives to warpline_check");
    parser
        .add_option("--copy-values", settings.copyValues,
                    "Also save each copy from a GPU to the host, as float, double, ...")
        ->option_text("TYPE")
        ->check(isValueType());
    parser.add_option("--acc-values", settings.accValues, "Also save the data of each OpenACC region, as that type")
        ->option_text("TYPE")
        ->check(isValueType());
}

void addLimitOptions(CLI::App& parser, launch::Settings& settings)
{
    parser.option_defaults()->group("When to record");
    addConverted(parser, "--max-size", "SIZE", "Stop at this much per host: 500MB, 2GiB",
                 [&](const std::string& text) { settings.maxBytes = launch::parseSize(text); });
    addConverted(parser, "--delay", "TIME", "Start this long after the command does: 30s, 500ms",
                 [&](const std::string& text) { settings.delay = launch::parseSpan(text); });
    addConverted(parser, "--duration", "TIME", "Stop after this long; the command runs on",
                 [&](const std::string& text) {
                     settings.duration = launch::parseSpan(text);
                     if (settings.duration == Nanoseconds{})
                         throw Error("it must be longer than zero.");
                 });
    parser.add_flag("--profiler-range", settings.profilerRange, "Only between cudaProfilerStart and cudaProfilerStop");
}

} // namespace

Action defineRecord(CLI::App& parser)
{
    auto options = std::make_shared<RecordOptions>();
    launch::Settings& settings = options->settings;
    parser.add_option("COMMAND", options->misplaced, "The program and its arguments, after --")->type_name("");
    addConverted(parser, "-o,--output", "DIR", "Write DIR/traces.otf2; default: a new folder PROGRAM-trace-N",
                 [&](const std::string& folder) { settings.output = folder; });
    parser.add_flag("--force", settings.force, "Replace the recording in DIR");
    parser.add_flag("--keep-journals", settings.keepJournals, "Keep DIR/journals after the archive is written");
    parser.add_flag("--quiet", settings.quiet, "Print no closing summary");
    CLI::Option* list = parser.add_flag("--list", options->list, "Show what this machine can record");
    parser.add_flag("--list-counters", options->listCounters, "Show the counters that this machine offers")
        ->excludes(list);
    addFormatOption(parser, options->listing.format, "For either list");
    addSelectionOptions(parser, *options);
    addMeasurementOptions(parser, settings);
    addValueOptions(parser, settings);
    addLimitOptions(parser, settings);
    parser.footer(recordHelpFooter);
    return [options](const auto& commandWords) { return runRecord(*options, commandWords); };
}

} // namespace warpline
