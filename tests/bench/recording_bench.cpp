#include "tests/bench/recording_bench.h"

#include <QProcess>
#include <benchmark/benchmark.h>

#include <algorithm>

namespace warpline::bench {
namespace {

/// The nanoseconds that the command prints.
double reportedTime(const QStringList& command)
{
    QProcess process;
    process.start(command.front(), command.mid(1));
    process.waitForFinished(-1);
    return process.readAllStandardOutput().toDouble();
}

double medianOf(std::vector<double> times)
{
    std::ranges::sort(times);
    return times[times.size() / 2];
}

/// Runs alternate between `baseline` and `measured`. Both are the options of a recording, or empty for none.
void registerCost(const std::string& name, const QString& folder, const QStringList& command,
                  const QStringList& baseline, const QStringList& measured, int threads = 1)
{
    const auto recorded = [&](const QStringList& options) {
        const QStringList record{QString(WARPLINE_BINARY_DIR) + "/bin/warpline", "record", "--force", "-o", folder};
        return options.isEmpty() ? command : record + options + QStringList{"--"} + command;
    };
    const auto run = [threads, without = recorded(baseline), with = recorded(measured)](benchmark::State& state) {
        std::vector<double> before;
        std::vector<double> after;
        for ([[maybe_unused]] auto iteration : state) {
            before.push_back(reportedTime(without));
            after.push_back(reportedTime(with));
        }
        if (medianOf(before) <= 0 || medianOf(after) <= 0)
            return state.SkipWithError("Its program was not built");
        state.counters["without_ns"] = medianOf(before);
        state.counters["added_ns_a_thread"] = (medianOf(after) - medianOf(before)) / threads;
        state.counters["added_percent"] = 100 * (medianOf(after) / medianOf(before) - 1);
    };
    benchmark::RegisterBenchmark(("recording/" + name).c_str(), run)->Iterations(7)->Unit(benchmark::kMillisecond);
}

} // namespace

void registerRecordingBenchmarks(const std::filesystem::path& scratch)
{
    const QString folder = QString::fromStdString(scratch / "recording");
    const QString programs = WARPLINE_BINARY_DIR "/tests/programs/";
    const QStringList usual{"--quiet"};
    for (const std::string compiler : {"gcc", "clang"}) {
        for (const int threads : {1, 2}) {
            registerCost("openmp-" + compiler + "/" + std::to_string(threads), folder,
                         {programs + "openmp-" + compiler.c_str(), "time", QString::number(threads)}, {}, usual,
                         threads);
        }
    }
    registerCost("sampling", folder, {programs + "sampling-plain", "time"}, {}, {"--quiet", "--sample"});
    const QString starts
        = "t=$(date +%s%N); for i in $(seq 200); do /bin/true; done; echo $((($(date +%s%N) - t) / 200))";
    registerCost("modules-in-a-process-start", folder, {"sh", "-c", starts},
                 {"--quiet", "--without", "openmp,openacc,opencl,kokkos,nccl,nvshmem"}, usual);
}

} // namespace warpline::bench
