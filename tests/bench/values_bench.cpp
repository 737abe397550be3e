#include "tests/bench/values_bench.h"

#include "model/values/comparison.h"
#include "model/values/value_reader.h"
#include "tests/support/value_writer.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sys/resource.h>
// TBB has a function named emit, which is a macro of Qt in a unity build.
#pragma push_macro("emit")
#undef emit
#include <tbb/global_control.h>
#pragma pop_macro("emit")

#include <cmath>

namespace warpline::bench {
namespace {

constexpr std::size_t benchFieldLength = 1'000'000;

void writeBenchCapture(const std::filesystem::path& run, std::uint64_t bytes, double scale)
{
    std::vector<double> field(benchFieldLength);
    for (std::size_t i = 0; i < field.size(); ++i)
        field[i] = std::sin(static_cast<double>(i + 1) * 1e-4) * scale;
    test::ValueWriter writer(run);
    for (std::uint64_t done = 0; done < bytes; done += field.size() * sizeof(double)) {
        for (double& value : field)
            value *= 0.999;
        writer.add("field", field);
    }
}

void decompressBenchCapture(const std::filesystem::path& run)
{
    const values::RunFiles files = values::listValueFiles(run);
    values::ChunkDecoder decoder;
    for (values::RankReader reader(files.ranks.at(0)); reader.next();) {
        for (std::size_t chunk = 0; chunk < reader.check().chunks.size(); ++chunk)
            benchmark::DoNotOptimize(decoder.decode(decoder.frame(reader, chunk), reader.check().header, chunk));
    }
}

} // namespace

void registerValueBenchmarks(const std::filesystem::path& scratch, std::uint64_t bytes)
{
    fmt::print(stderr, "Generating two captures of {} MB\n", bytes / 1'000'000);
    const std::filesystem::path base = scratch / "base";
    const std::filesystem::path next = scratch / "new";
    writeBenchCapture(base, bytes, 1);
    writeBenchCapture(next, bytes, 1 + 1e-14);
    const auto add = [](const char* name, const std::function<void()>& work) {
        benchmark::RegisterBenchmark(name,
                                     [work](benchmark::State& state) {
                                         for ([[maybe_unused]] const auto round : state)
                                             work();
                                         rusage usage{};
                                         getrusage(RUSAGE_SELF, &usage);
                                         state.counters["process_peak_MiB"]
                                             = static_cast<double>(usage.ru_maxrss) / 1024;
                                     })
            ->Unit(benchmark::kMillisecond)
            ->UseRealTime();
    };
    add("values/decompress", [=] {
        decompressBenchCapture(base);
        decompressBenchCapture(next);
    });
    add("values/equal", [=] { values::compareValues(base, base, {}); });
    add("values/all-differ", [=] { values::compareValues(base, next, {}); });
    add("values/within-tolerance", [=] { values::compareValues(base, next, {{.relative = 1e-9}}); });
    add("values/all-differ-one-thread", [=] {
        const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
        values::compareValues(base, next, {});
    });
}

} // namespace warpline::bench
