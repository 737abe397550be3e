#include "model/analysis/findings/gpu_rules.h"

#include "model/report/units.h"

#include <fmt/format.h>

namespace warpline::gpu {
namespace {

/// Fewer are no pattern.
constexpr std::uint64_t fewestGaps = 5;
constexpr std::uint64_t fewestRepeats = 8;
constexpr std::uint64_t fewestSmallOperations = 32;

/// For traces without a large pinned copy to go by: a usual gain, and the speed of PCIe 5 in bytes a nanosecond.
constexpr double usualPinnedGain = 2.5;
constexpr double fastestUsualLink = 55;

Nanoseconds scaled(Nanoseconds time, double factor)
{
    return std::chrono::round<Nanoseconds>(time * factor);
}

double speedOf(std::uint64_t bytes, Nanoseconds time)
{
    return static_cast<double>(bytes) / static_cast<double>(std::max(time, Nanoseconds{1}).count());
}

/// The share of its time that a pageable copy would take from pinned memory.
double shareIfPinned(const Ledger& ledger)
{
    const Account& plain = ledger[Activity::PageableCopy];
    const Account& blocking = ledger[Activity::BlockingPageableCopy];
    const double speed = speedOf(plain.bytes + blocking.bytes, plain.duration + blocking.duration);
    if (speed > 0 && ledger.pinnedCopies.bytes > 0)
        return std::min(1.0, speed / speedOf(ledger.pinnedCopies.bytes, ledger.pinnedCopies.duration));
    return std::clamp(speed / fastestUsualLink, 1 / usualPinnedGain, 1.0);
}

/// Any program pauses now and then to set something up. That matters only if it takes much of a run that one notices.
Nanoseconds starvation(const Ledger& ledger)
{
    const Account& gaps = ledger[Activity::Host];
    const bool pattern = gaps.count >= fewestGaps && gaps.example.length() * 3 < gaps.idle * 2;
    const bool weighty = gaps.idle >= std::max<Nanoseconds>(ledger.window.length() / 3, std::chrono::milliseconds(100));
    return pattern || weighty ? gaps.idle : Nanoseconds{};
}

using Words = std::pair<std::string, std::string>;

std::string sizeOf(std::uint64_t bytes)
{
    return bytes > 0 ? formatBytes(static_cast<double>(bytes)) : "unknown size";
}

} // namespace

const std::vector<Rule>& rules()
{
    using enum Activity;
    static const std::vector<Rule> all{
        {"starved-gpu",
         {Host},
         starvation,
         "The longest gap",
         "Make that host work faster, or do it while the GPU runs: prepare the next step ahead or on other threads. "
         "Allocate buffers once and reuse them.",
         [](const Tally& sum) -> Words {
             return {sum.chiefFunction.empty() ? "The GPU waits for the host"
                                               : "The GPU waits for " + sum.chiefFunction,
                     fmt::format("{} is starved of work and idle for {}, in {}, while the host is in {}.", sum.gpu,
                                 formatDuration(sum.lost), formatCount(sum.count, "gap"), sum.functions)};
         },
         0.1},
        {"launch-bound",
         {Launch},
         [](const Ledger& ledger) { return lostTo(ledger[Launch], fewestSmallOperations); },
         "A gap between short kernels",
         "Fuse the short kernels, give each more work, or launch them together as a CUDA graph.",
         [](const Tally& sum) -> Words {
             return {"Kernels are too short for their launches",
                     fmt::format("{} is launch-bound: it is idle for {} between short kernels, in {} of about {}.",
                                 sum.gpu, formatDuration(sum.lost), formatCount(sum.count, "gap"),
                                 formatDuration(sum.durationEach))};
         }},
        {"pageable-copies",
         {PageableCopy, BlockingPageableCopy},
         [](const Ledger& ledger) {
             const Account& plain = ledger[PageableCopy];
             const Account& blocking = ledger[BlockingPageableCopy];
             return plain.idle + blocking.idle + scaled(plain.running + blocking.running, 1 - shareIfPinned(ledger));
         },
         "The longest copy",
         "Keep these buffers in pinned memory (cudaMallocHost, cudaHostRegister, pin_memory=True), and copy with "
         "cudaMemcpyAsync.",
         [](const Tally& sum) -> Words {
             const std::string speed
                 = sum.bytes > 0 ? fmt::format(" at {}/s", formatBytes(sum.bytesEach / sum.durationEach * 1e9)) : "";
             return {"Copies use pageable memory",
                     fmt::format("{} computes nothing for {} because of {} from or to pageable memory ({}{}). Pinned "
                                 "memory would save about {}.",
                                 sum.gpu, formatDuration(sum.lost), formatCount(sum.count, "transfer"),
                                 sizeOf(sum.bytes), speed, formatDuration(sum.cost))};
         }},
        {"blocking-copies",
         {BlockingCopy, BlockingPageableCopy},
         [](const Ledger& ledger) {
             // A single upload and download have nothing to overlap with.
             if (ledger[BlockingCopy].count + ledger[BlockingPageableCopy].count < fewestRepeats / 2)
                 return Nanoseconds{};
             const Nanoseconds copying
                 = ledger[BlockingCopy].running + scaled(ledger[BlockingPageableCopy].running, shareIfPinned(ledger));
             return ledger[BlockingCopy].idle + std::min(copying, ledger[Compute].running);
         },
         "The longest copy",
         "Copy from pinned memory with cudaMemcpyAsync on a stream of its own while kernels work on other data, or "
         "keep the data on the GPU.",
         [](const Tally& sum) -> Words {
             return {"Blocking copies hold up the GPU",
                     fmt::format("{} stops computing for {} ({}). Overlapping them with kernels would save up to {}.",
                                 sum.gpu, formatCount(sum.count, "blocking transfer"), sizeOf(sum.bytes),
                                 formatDuration(sum.cost))};
         }},
        {"tiny-copies",
         {TinyCopy},
         [](const Ledger& ledger) { return lostTo(ledger[TinyCopy], fewestSmallOperations); },
         "A tiny copy",
         "Pack the pieces into one buffer and copy that, or keep these values on the GPU and read them less often.",
         [](const Tally& sum) -> Words {
             return {"Many tiny copies",
                     fmt::format("{} loses {} to {} of about {}, whose time is nearly all overhead.", sum.gpu,
                                 formatDuration(sum.lost), formatCount(sum.count, "small transfer"),
                                 formatBytes(sum.bytesEach))};
         }},
        {"needless-sync",
         {Sync},
         [](const Ledger& ledger) { return lostTo(ledger[Sync], fewestRepeats); },
         "The longest gap after a synchronisation",
         "Synchronise only where the host reads a result. A stream keeps its work in order, and cudaStreamWaitEvent "
         "orders streams without the host.",
         [](const Tally& sum) -> Words {
             return {"Needless synchronisation drains the GPU",
                     fmt::format("{} is idle for {} because the host waits for it {}{}, with no copy or message "
                                 "that needs the result, and only then prepares more work.",
                                 sum.gpu, formatDuration(sum.lost), formatCount(sum.count, "time"),
                                 sum.chiefFunction.empty() ? "" : " in " + sum.chiefFunction)};
         }},
        {"exposed-communication",
         {Nccl, Mpi},
         [](const Ledger& ledger) {
             const Nanoseconds free = ledger[Compute].running - ledger.hiddenNccl - ledger.hiddenMpi;
             return std::min(ledger[Nccl].running + ledger[Mpi].idle, free);
         },
         "The longest communication",
         "Overlap it with computation: launch the kernels that do not need the data first, and communicate meanwhile, "
         "with non-blocking calls or on a stream of its own.",
         [](const Tally& sum) -> Words {
             return {"Communication is not overlapped",
                     fmt::format("{} computes nothing during {} of communication{}, not counting waits for late ranks. "
                                 "Up to {} of that could be hidden behind its kernels.",
                                 sum.gpu, formatDuration(sum.lost),
                                 sum.chiefFunction.empty() ? "" : ", such as " + sum.chiefFunction,
                                 formatDuration(sum.cost))};
         }},
        {"unified-memory-thrashing",
         {Migration},
         [](const Ledger& ledger) {
             const Account& account = ledger[Migration];
             const double repeated = static_cast<double>(ledger.repeatedBytes)
                 / static_cast<double>(std::max<std::uint64_t>(account.bytes, 1));
             return repeated >= 0.5 ? scaled(lostTo(account, fewestRepeats), repeated) : Nanoseconds{};
         },
         "The longest migration",
         "Keep the data on one side: touch it from the host less often, or move it in one piece with "
         "cudaMemPrefetchAsync. If it does not fit on the GPU, work on it in parts.",
         [](const Tally& sum) -> Words {
             return {"Unified memory is thrashing",
                     fmt::format("{} loses {} to page faults: the same managed pages move back and forth, {} in {}.",
                                 sum.gpu, formatDuration(sum.lost), sizeOf(sum.bytes),
                                 formatCount(sum.count, "migration"))};
         }},
    };
    return all;
}

} // namespace warpline::gpu
