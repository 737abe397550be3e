// `warpline compare`: what changed between two runs, and a check on it for a user's CI.
#include "app/cli/command.h"
#include "app/cli/compare_values.h"
#include "app/cli/window.h"
#include "model/export/comparison_table.h"
#include "model/export/output_file.h"
#include "model/query/trace_files.h"
#include "model/report/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace warpline {
namespace {

constexpr const char* compareHelpFooter = R"(Examples:
  warpline compare before/ after/                                    what changed, the largest change first
  warpline compare before/ after/ --fail-above 5%                    fail if the run takes over 5% longer
  warpline compare before/ after/ --fail-above 5% --match '^solve\(' fail if that function does
  warpline compare before/ after/ --values --rel 1e-12               where the saved values first diverge
  warpline compare --openacc double -o runs -- ./app                 the same for the CPU and the GPU; -o is a folder

Times of functions are exclusive and summed over ranks, or per rank if the rank counts differ.
Values agree if any tolerance that is given allows it; with none they must be equal.
Exit status: 0 done; 1 slower than --fail-above allows, or values diverge; 2 bad usage, unreadable or damaged input,
or nothing to compare.)";

struct CompareOptions {
    std::array<std::string, 2> paths;
    bool align = false;
    bool window = false;
    std::optional<std::string> failAbove;
    OutputOptions output;
    ScopeOptions scope;
    ValueOptions values;
};

/// Without the names to hide that only the other run has.
ScopeOptions scopeOptionsFor(const Definitions& own, const Definitions& other, ScopeOptions options)
{
    const auto has = [](const Definitions& definitions, const std::string& name) {
        return std::ranges::any_of(definitions.functions,
                                   [&](const Function& function) { return goesByName(function, name); });
    };
    if (const auto hidden = options.find("--hide"); hidden != options.end())
        std::erase_if(hidden->second, [&](const std::string& name) { return !has(own, name) && has(other, name); });
    return options;
}

/// A run that lacks its end or a rank would pass for a fast one.
void refuseIncompleteRun(const Definitions& definitions, const std::string& path)
{
    using enum ProblemKind;
    constexpr std::array losses{MissingEventFile, CutEventFile,     DamagedEvents,
                                DamagedJournal,   RecordingStopped, InterruptedProcess};
    for (const Problem& problem : definitions.problems) {
        if (std::ranges::count(losses, problem.kind) > 0) {
            throw Error(fmt::format("{}: the trace is incomplete ({}), so --fail-above cannot judge it. Record it "
                                    "again, or compare without that option.",
                                    path, problemName(problem.kind)));
        }
    }
}

RunComparison compareTraces(const CompareOptions& options)
{
    const SavedView view = viewOf(options.scope);
    const auto narrowed = [&](const Trace& own, const Trace& other, const std::string& path) {
        try {
            const Narrowed part
                = narrow(own, view, scopeOptionsFor(own.definitions(), other.definitions(), options.scope));
            return ComparedRun{part.trace, part.scope};
        } catch (const DamagedIndex&) {
            throw;
        } catch (const Error& error) {
            throw Error(fmt::format("{}: {}", path, error.what()));
        }
    };
    RunComparison comparison;
    withTrace({options.paths[0], options.align}, [&](const Trace& base) {
        withTrace({options.paths[1], options.align}, [&](const Trace& next) {
            if (options.failAbove) {
                refuseIncompleteRun(base.definitions(), options.paths[0]);
                refuseIncompleteRun(next.definitions(), options.paths[1]);
            }
            const ComparedRuns runs{narrowed(base, next, options.paths[0]), narrowed(next, base, options.paths[1])};
            const auto isMissed
                = [](const ComparedRun& run) { return run.scope.range.from > run.trace.definitions().duration; };
            if (options.failAbove && std::ranges::all_of(runs, isMissed))
                throw Error("Nothing to compare: the window lies past the end of both runs.");
            comparison = compareRuns(runs);
            if (comparison.matched && comparison.rows.empty()) {
                throw Error(fmt::format("Nothing to compare: no call in either run matches '{}'. `warpline stats` "
                                        "lists the names.",
                                        runs[0].scope.filter.match));
            }
            const auto isCut
                = [](const ComparedRun& run) { return run.scope.range.to < run.trace.definitions().duration; };
            if (options.failAbove && !comparison.matched && std::ranges::any_of(runs, isCut)) {
                std::cerr << "warpline: warning: The window ends before a run does, so --fail-above sees only a part "
                             "of its duration. Add --match to check functions in that window.\n";
            }
        });
    });
    return comparison;
}

void writeComparisonOutput(const OutputOptions& output, const RunComparison& comparison)
{
    writeTo(output, [&](std::ostream& out) { writeComparison(out, outputFormat(output), comparison); });
}

/// Says why, if the new run is slower than `limit` allows.
bool passesTimeCheck(const RunComparison& comparison, double limit, const std::string& typedLimit)
{
    const TimeChange time = comparison.matched.value_or(comparison.duration);
    if (comparison.matched && std::ranges::none_of(comparison.rows, [](const auto& row) { return row.present[1]; }))
        std::cerr << "warpline: warning: --match finds no call in the new run. Has the function been renamed?\n";
    if (!time.exceeds(limit))
        return true;
    std::string reason = fmt::format("{} rose from {} to {} ({}), which is above the limit of {}.",
                                     !comparison.matched          ? "The run's duration"
                                         : comparison.isPerRank() ? "The matched functions' time per rank"
                                                                  : "The matched functions' time",
                                     formatDuration(time.base), formatDuration(time.next),
                                     time.share() ? formatChangeShare(time) : "the base has none", typedLimit);
    const auto isSlower = [](const ComparisonRow& row) { return row.time.next > row.time.base; };
    if (const auto worst = std::ranges::find_if(comparison.rows, isSlower); worst != comparison.rows.end())
        reason += fmt::format(" The largest rise is in {}: {}.", worst->pair.shortName, formatTimeChange(worst->time));
    std::cerr << "warpline: " << printable(reason) << '\n';
    return false;
}

int runCompare(const CompareOptions& options, const std::vector<std::string>& command)
{
    if (!options.values.openAccType.empty())
        return runOpenAccComparison(options.paths[0].empty() ? command : std::vector<std::string>(), options.values,
                                    options.output, options.scope);
    if (options.paths[1].empty())
        throw Error(
            fmt::format("{} is required. See `warpline compare --help`.", options.paths[0].empty() ? "BASE" : "NEW"));
    if (options.values.values)
        return runValueComparison(options.paths, options.values, options.output, options.scope);
    if (!options.values.firstSetting.empty())
        throw Error(fmt::format("{} requires --values or --openacc.", options.values.firstSetting));
    if (options.window) {
        if (!options.scope.empty())
            throw Error(fmt::format("{} does not apply to --window.", options.scope.begin()->first));
        execComparisonWindow(options.paths[0], options.paths[1], options.align);
    }
    const double limit = options.failAbove ? parseSlowdownLimit(*options.failAbove) : 0;
    for (const std::string& path : options.paths) {
        if (options.output.namesFile())
            refuseToOverwriteTrace(path, options.output.file);
    }
    const RunComparison comparison = compareTraces(options);
    for (const std::size_t side : {0, 1}) {
        // A run that left no events would pass as a speed-up.
        if (options.failAbove && comparison.ranks[side] == 0)
            throw Error(fmt::format("Nothing to compare: {} has no calls.", options.paths[side]));
    }
    writeComparisonOutput(options.output, comparison);
    if (comparison.isPerRank())
        std::cerr << "warpline: note: " << perRankNotice(comparison) << '\n';
    return options.failAbove && !passesTimeCheck(comparison, limit, *options.failAbove) ? 1 : 0;
}

} // namespace

Action defineCompare(CLI::App& parser)
{
    auto options = std::make_shared<CompareOptions>();
    parser.add_option("BASE", options->paths[0], "The trace to compare with")->type_name("")->check(traceNameComplaint);
    parser.add_option("NEW", options->paths[1], "The trace to judge")->type_name("")->check(traceNameComplaint);
    addAlignFlag(parser, options->align);
    const auto takeLimit = [options](const std::string& text) { options->failAbove = text; };
    CLI::Option* limit = parser.add_option_function<std::string>(
        "--fail-above", takeLimit, "Exit with 1 if the run, or what --match finds, is slower by more than this: 5%");
    limit->type_name("PERCENT");
    addOutputOptions(parser, options->output);
    parser.add_flag("--window", options->window, "Show both timelines and the table in a window")
        ->excludes(limit)
        ->excludes("--output")
        ->excludes("--format");
    addValueOptions(parser, options->values);
    addScopeOptions(parser, options->scope);
    parser.footer(compareHelpFooter);
    return [options](const auto& command) { return runCompare(*options, command); };
}

} // namespace warpline
