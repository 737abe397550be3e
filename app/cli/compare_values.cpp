#include "app/cli/compare_values.h"

#include "model/export/output_file.h"
#include "model/query/trace_files.h"
#include "model/trace/child_process.h"
#include "model/trace/environment.h"
#include "model/values/check_calls.h"
#include "model/values/value_reader.h"
#include "model/values/value_report.h"

#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <cmath>
#include <iostream>

namespace warpline {
namespace {

/// Beyond the ranks of any run that saves values.
constexpr std::size_t valueRankLimit = 1 << 24;

template <class Number>
void addValueSetting(CLI::App& parser, ValueOptions& options, const char* name, Number least, const char* help,
                     const std::function<void(Number)>& take)
{
    constexpr bool whole = std::is_integral_v<Number>;
    const auto convert = [=, &options](const std::string& text) {
        Number number{};
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number) || number < least)
            throw Error(fmt::format("{}: '{}' is not a {} number of at least {}.", name, text,
                                    whole ? "whole" : "finite", least));
        take(number);
        if (options.firstSetting.empty())
            options.firstSetting = name;
    };
    parser.add_option_function<std::string>(name, convert, help)->type_name(whole ? "N" : "X")->group("Values");
}

values::ComparisonOptions narrowedValueOptions(values::ComparisonOptions options, const ScopeOptions& scope)
{
    for (const auto& [flag, typed] : scope) {
        if (flag == "--ranks") {
            options.keepsRank = [ranks = parseRanks(typed.at(0), valueRankLimit)](std::uint32_t rank) {
                return std::ranges::binary_search(ranks, static_cast<ProcessId>(rank));
            };
        } else if (flag == "--match") {
            options.keepsName = nameMatcher({.match = typed.at(0)});
        } else {
            throw Error(fmt::format("{} does not apply to values. --ranks and --match do.", flag));
        }
    }
    return options;
}

values::DivergenceContext contextOfDivergence(const std::array<std::string, 2>& runs, const values::Difference& first)
{
    const std::size_t side = first.ids[1] ? 1 : 0;
    values::DivergenceContext context;
    try {
        withTrace({runs[side]}, [&](const Trace& trace) {
            const auto calls = values::queryCheckCalls(trace);
            const auto call = calls.find(first.ids[side].value());
            if (call == calls.end())
                return;
            context.place = values::placeOfCheck(trace, call->second);
            if (const auto forerunner = values::queryForerunner(trace, call->second))
                context.forerunner = forerunner->text;
        });
    } catch (const Error& error) {
        std::cerr << "warpline: note: The divergence cannot be placed in the trace. " << printable(error.what())
                  << '\n';
    }
    return context;
}

/// Runs that die at the same step agree in all that they saved.
void warnOfEarlyEnd(const std::string& run)
{
    try {
        const Trace trace = Trace::open(run);
        if (std::ranges::count(trace.definitions().problems, ProblemKind::InterruptedProcess, &Problem::kind) > 0) {
            std::cerr << "warpline: warning: A process of " << printable(run)
                      << " was killed or crashed, so it may not have made all its checks.\n";
        }
    } catch (const Error&) { // Values can be compared without their trace.
    }
}

void refuseToOverwriteValues(const std::string& run, const std::string& output)
{
    refuseToOverwriteTrace(run, output);
    for (const std::filesystem::path& file : values::valueFilesOf(run)) {
        if (std::error_code absent; std::filesystem::equivalent(file, output, absent))
            throw Error(fmt::format("{}: it holds the values of {}. Choose another output.", output, run));
    }
}

std::filesystem::path newValueFolder(const std::filesystem::path& program)
{
    for (int number = 1;; ++number) {
        const std::filesystem::path folder = fmt::format("{}-values-{}", program.filename().string(), number);
        std::error_code error;
        if (std::filesystem::create_directory(folder, error))
            return folder;
        if (error && error != std::errc::file_exists)
            throw Error(fmt::format("Cannot create {}: {}. Name a folder with -o.", folder.string(), error.message()));
    }
}

void recordOnDevice(const std::string& device, const std::string& folder, const std::string& type,
                    std::vector<std::string> command)
{
    // The recorder finds its libraries from its own path.
    const std::string self = std::filesystem::read_symlink("/proc/self/exe");
    command.insert(command.begin(), {self, "record", "--quiet", "--acc-values", type, "-o", folder, "--"});
    setenv("ACC_DEVICE_TYPE", device.c_str(), 1);
    const int status = ChildProcess(command, {STDIN_FILENO, STDERR_FILENO, STDERR_FILENO}).wait();
    const std::string outcome = status != 0 ? fmt::format("failed with status {}", status)
        : !values::hasValues(folder)        ? "saved no OpenACC data"
                                            : "";
    if (!outcome.empty()) {
        throw Error(fmt::format(
            "The run with ACC_DEVICE_TYPE={} {}. --openacc needs a GPU, and a GPU build of an OpenACC program that "
            "can also run on the host.",
            device, outcome));
    }
}

} // namespace

CLI::Validator isValueType()
{
    std::vector<std::string> names;
    for (const values::TypeFacts& type : std::span(values::types).subspan(1))
        names.emplace_back(type.name);
    return CLI::IsMember(names);
}

void addValueOptions(CLI::App& parser, ValueOptions& options)
{
    CLI::Option* saved = parser.add_flag("--values", options.values, "Compare the values that `record --values` saved");
    CLI::Option* openAcc = parser.add_option(
        "--openacc", options.openAccType, "Run COMMAND on the CPU and on the GPU, and compare its data as this type");
    openAcc->check(isValueType())->option_text("TYPE")->excludes(saved);
    for (CLI::Option* mode : {saved, openAcc})
        mode->group("Values")->excludes("--fail-above")->excludes("--window")->excludes("--align");
    values::ComparisonOptions& comparison = options.comparison;
    addValueSetting<double>(parser, options, "--abs", 0, "Allow this absolute error",
                            [&](double error) { comparison.tolerance.absolute = error; });
    addValueSetting<double>(parser, options, "--rel", 0, "Allow this error relative to the base value",
                            [&](double error) { comparison.tolerance.relative = error; });
    addValueSetting<std::uint64_t>(parser, options, "--ulp", 0, "Allow this many units in the last place",
                                   [&](std::uint64_t ulps) { comparison.tolerance.ulps = ulps; });
    addValueSetting<std::size_t>(parser, options, "--max-differences", 1, "List at most this many; default: 20",
                                 [&](std::size_t most) { comparison.mostDifferences = most; });
}

int runValueComparison(const std::array<std::string, 2>& runs, const ValueOptions& options, const OutputOptions& output,
                       const ScopeOptions& scope)
{
    for (const std::string& run : runs) {
        if (output.namesFile())
            refuseToOverwriteValues(run, output.file);
    }
    const values::ValueComparison comparison
        = values::compareValues(runs[0], runs[1], narrowedValueOptions(options.comparison, scope));
    const TableFormat format = outputFormat(output);
    const values::DivergenceContext context = comparison.diverges() && format != TableFormat::Csv
        ? contextOfDivergence(runs, comparison.differences[0])
        : values::DivergenceContext{};
    writeTo(output, [&](std::ostream& out) { values::writeValueComparison(out, format, comparison, context); });

    for (const std::string& damage : comparison.damage)
        std::cerr << "warpline: " << printable(damage) << " Copy or record it again.\n";
    const auto withNan = std::ranges::find_if(comparison.names, [](const auto& name) { return name.notANumber > 0; });
    if (!comparison.diverges() && withNan != comparison.names.end())
        std::cerr << "warpline: warning: '" << printable(withNan->name) << "' holds NaN in both runs.\n";
    if (!comparison.diverges() && comparison.damage.empty())
        std::ranges::for_each(runs, warnOfEarlyEnd);
    return comparison.diverges() ? 1 : comparison.damage.empty() ? 0 : 2;
}

int runOpenAccComparison(const std::vector<std::string>& command, const ValueOptions& options,
                         const OutputOptions& output, const ScopeOptions& scope)
{
    if (command.empty())
        throw Error(
            "--openacc takes a command in place of BASE and NEW: `warpline compare --openacc double -- ./app`.");
    if (output.file == "-")
        throw Error("With --openacc, -o names the folder for the two recordings.");
    // A mistake in these should not show only after both runs.
    narrowedValueOptions({}, scope);
    const std::filesystem::path folder
        = output.file.empty() ? newValueFolder(command.at(0)) : std::filesystem::path(output.file);
    const std::array<std::string, 2> runs{folder / "cpu", folder / "gpu"};
    const std::string chosen = environmentValue("ACC_DEVICE_TYPE");
    const std::array<std::string, 2> devices{"host", chosen.empty() || chosen == "host" ? "nvidia" : chosen};
    std::cerr << printable(fmt::format("warpline: Comparing ACC_DEVICE_TYPE={} ({}) with ACC_DEVICE_TYPE={} ({}).",
                                       devices[0], runs[0], devices[1], runs[1]))
              << '\n';
    for (const std::size_t side : {0, 1})
        recordOnDevice(devices[side], runs[side], options.openAccType, command);
    return runValueComparison(runs, options, {.format = output.format}, scope);
}

} // namespace warpline
