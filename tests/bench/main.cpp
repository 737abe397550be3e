// warpline_bench: see printBenchUsage().
#include "tests/bench/frame_bench.h"
#include "tests/bench/kineto_trace.h"
#include "tests/bench/model_bench.h"
#include "tests/bench/recording_bench.h"
#include "tests/bench/synthetic_trace.h"
#include "tests/bench/values_bench.h"
#include "tests/bench/window_bench.h"
#include "tests/support/scratch.h"
#include "tests/support/served.h"

#include <QApplication>
#include <benchmark/benchmark.h>
#include <fmt/format.h>

namespace warpline::bench {
namespace {

void printBenchUsage()
{
    fmt::print("Usage: ./dev bench [--events=N] [--extremes] [--kineto=BYTES] [--values=BYTES] [--recording]\n"
               "                   [--into=FOLDER] [TRACE...] [OPTIONS]\n\n"
               "Without a TRACE it generates three in $TMPDIR, of N events each; the default is 1e7.\n"
               "With --into they go to that folder, and stay.\n"
               "With --extremes they are of one location, 100,000 locations, 100,000 functions and a depth of 10,000.\n"
               "With --kineto it generates PyTorch traces of BYTES and of a tenth of that, and only opens them.\n"
               "With --values it generates captures of BYTES each, and only compares them.\n"
               "With --recording it measures only what recording costs a program.\n\n");
    benchmark::PrintDefaultHelp();
}

/// libotf2 takes only an anchor file, not its folder.
std::filesystem::path anchorOf(const std::filesystem::path& path)
{
    std::error_code noFolder;
    for (const auto& entry : std::filesystem::directory_iterator(path, noFolder)) {
        if (entry.path().extension() == ".otf2")
            return entry.path();
    }
    return path;
}

void registerTrace(const std::filesystem::path& path, const std::filesystem::path& cache,
                   std::list<test::LocalServer>& servers)
{
    const Trace trace = Trace::open(path);
    const std::string& label = trace.definitions().title;
    registerOpenBenchmarks(label, anchorOf(path), cache);
    registerRangeBenchmark(label, path, trace, cache);
    registerSummaryBenchmark(label, trace);
    registerFrameBenchmarks(label, trace, std::min<int>(trace.definitions().locations.size(), 1000));
    registerWindowBenchmark(label, trace);

    const Trace served = servers.emplace_back(trace, std::chrono::milliseconds(50)).connect();
    registerFrameBenchmarks("remote/" + label, served, std::min<int>(trace.definitions().locations.size(), 1000));
    if (trace.definitions().locations.size() > trace.definitions().processes.size())
        registerFrameBenchmarks("remote/folded/" + label, served, 200, {.fold = "ranks"});
    registerWindowBenchmark("remote/" + label, served);
}

std::uint64_t numberInOption(const std::string& option)
{
    return static_cast<std::uint64_t>(std::max(0.0, std::atof(&option[option.find('=') + 1])));
}

void runBenchmarks(const std::vector<std::string>& arguments)
{
    std::uint64_t events = 10'000'000;
    std::uint64_t kinetoBytes = 0;
    std::uint64_t valueBytes = 0;
    bool onlyRecording = false;
    bool extremes = false;
    std::filesystem::path into;
    std::vector<std::filesystem::path> traces;
    for (const std::string& argument : arguments) {
        if (argument.starts_with("--events="))
            events = numberInOption(argument);
        else if (argument.starts_with("--kineto="))
            kinetoBytes = std::max<std::uint64_t>(numberInOption(argument), 10'000'000);
        else if (argument.starts_with("--values="))
            valueBytes = std::max<std::uint64_t>(numberInOption(argument), 10'000'000);
        else if (argument.starts_with("--into="))
            into = argument.substr(argument.find('=') + 1);
        else if (argument == "--extremes")
            extremes = true;
        else if (argument == "--recording")
            onlyRecording = true;
        else if (argument.starts_with("-"))
            throw Error(fmt::format("There is no option {}. See --help.", argument));
        else
            traces.emplace_back(argument);
    }
    if (events < 10'000)
        throw Error("--events takes a number of at least 1e4.");

    const test::ScratchFolder scratch;
    const std::filesystem::path folder = into.empty() ? scratch.path() : into;
    const test::ScratchCache cache;
    if (valueBytes > 0) {
        // Some register themselves, and would count towards the peak memory.
        benchmark::ClearRegisteredBenchmarks();
        registerValueBenchmarks(folder, valueBytes);
    }
    if (onlyRecording || (traces.empty() && kinetoBytes == 0 && valueBytes == 0 && !extremes))
        registerRecordingBenchmarks(folder);
    if (kinetoBytes > 0) {
        for (const std::uint64_t bytes : {kinetoBytes / 10, kinetoBytes}) {
            const std::string label = fmt::format("kineto-{}MB", bytes / 1'000'000);
            fmt::print(stderr, "Generating {}\n", label);
            writeKinetoTrace(folder / (label + ".json"), bytes);
            registerOpenBenchmarks(label, folder / (label + ".json"), cache.path());
        }
    } else if (extremes) {
        fmt::print(stderr, "Generating five traces of {} events\n", events);
        writeStencilTrace(traces.emplace_back(folder / "stencil-1"), 1, events);
        writeBurstyTrace(traces.emplace_back(folder / "bursty-1"), 1, events);
        writeWideTrace(traces.emplace_back(folder / "locations"), 100'000, events);
        writeBurstyTrace(traces.emplace_back(folder / "functions"), 16, events, 100'000);
        writeDeepTrace(traces.emplace_back(folder / "deep"), 16, events, 10'000);
    } else if (traces.empty() && !onlyRecording && valueBytes == 0) {
        fmt::print(stderr, "Generating three traces of {} events\n", events);
        writeStencilTrace(traces.emplace_back(folder / "stencil-16"), 16, events);
        writeStencilTrace(traces.emplace_back(folder / "stencil-64"), 64, events);
        writeBurstyTrace(traces.emplace_back(folder / "bursty-1000"), 1000, events);
    }
    std::list<test::LocalServer> servers;
    for (const std::filesystem::path& path : traces)
        registerTrace(path, cache.path(), servers);
    if (benchmark::GetBenchmarkFilter().empty() && (onlyRecording || valueBytes > 0))
        benchmark::SetBenchmarkFilter("^(recording|values)/");
    benchmark::RunSpecifiedBenchmarks();
    benchmark::ClearRegisteredBenchmarks();
}

} // namespace
} // namespace warpline::bench

int main(int argc, char** argv)
{
    benchmark::Initialize(&argc, argv, warpline::bench::printBenchUsage);
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    try {
        warpline::bench::runBenchmarks({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        fmt::print(stderr, "warpline_bench: {}\n", error.what());
        return 2;
    }
    return 0;
}
