// The first open of VampirTrace's OTF, at sizes ten times apart. These register themselves.
#include "model/query/trace.h"
#include "tests/support/otf_writer.h"
#include "tests/support/scratch.h"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

namespace warpline::bench {
namespace {

/// Eight ranks in a ring, each with a stream: a launch, a kernel, a copy and a message in each step.
void writeOtfRing(const std::filesystem::path& stub, std::uint64_t events)
{
    constexpr std::uint32_t ranks = 8;
    constexpr std::uint64_t eventsPerStep = 10;
    enum : std::uint32_t { Launch = 1, Kernel, Exchange, World = 1000 };
    const test::OtfWriter out(stub, true, 2'400'000'000);
    out.addFunction(Launch, "cuLaunchKernel", "CUDRV_API");
    out.addFunction(Kernel, "stencil", "CUDA_KERNEL");
    out.addFunction(Exchange, "MPI_Sendrecv", "MPI");
    out.addGroup(World, "MPI_COMM_WORLD", {1, 2, 3, 4, 5, 6, 7, 8});
    for (std::uint32_t host = 1; host <= ranks; ++host) {
        const std::uint32_t gpu = host + ranks;
        out.addProcess(host, fmt::format("Process {}", host - 1).c_str(), host);
        out.addProcess(gpu, fmt::format("CUDA[0:7] {}:1", host - 1).c_str(), gpu, host);
        for (std::uint64_t step = 0; step < events / eventsPerStep / ranks; ++step) {
            const std::uint64_t time = step * 100'000 + step * 7919 % 1000;
            out.call(host, Launch, time, time + 9000);
            out.call(gpu, Kernel, time + 15'000, time + 50'000 + step % 977);
            OTF_Writer_writeRMAPut(out, time + 55'000, gpu, 0, host, World, 0, 4096, 0);
            OTF_Writer_writeRMAEnd(out, time + 60'000, gpu, 0, World, 0, 0);
            out.enter(host, Exchange, time + 65'000);
            OTF_Writer_writeSendMsg(out, time + 65'000, host, host % ranks + 1, World, 0, 4096, 0);
            OTF_Writer_writeRecvMsg(out, time + 90'000, host, (host + ranks - 2) % ranks + 1, World, 0, 4096, 0);
            out.leave(host, time + 90'000);
        }
    }
}

void openOtf(benchmark::State& state)
{
    const test::ScratchFolder folder;
    writeOtfRing(folder / "ring", state.range());
    for ([[maybe_unused]] const auto round : state) {
        const test::ScratchCache cache;
        Trace::open(folder / "ring.otf");
    }
    state.SetItemsProcessed(state.iterations() * state.range());
}

BENCHMARK(openOtf)
    ->Name("otf/first-open")
    ->RangeMultiplier(10)
    ->Range(100'000, 10'000'000)
    ->Iterations(1)
    ->MeasureProcessCPUTime()
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

} // namespace
} // namespace warpline::bench
