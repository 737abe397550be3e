#include "collector/archive/gpu_records.h"

#include "collector/archive/lane_packing.h"

#include <fmt/core.h>

#include <unordered_set>
#include <utility>

namespace warpline::archive {
namespace {

using journal::CudaCall;
using journal::CudaWait;

/// The start of every record of work.
struct AnyGpuWork {
    journal::Head head;
    journal::GpuSpan span;
};

/// A damaged time must not stretch the trace beyond what a reader accepts.
bool isPlausibleSpan(const RecordedProcess& process, std::uint64_t start, std::uint64_t end)
{
    constexpr std::uint64_t year = 365 * 86'400'000'000'000;
    return start <= end && start >= process.start.time && end - process.start.time < year;
}

std::vector<std::vector<GpuWork>> lanesOfWork(std::vector<GpuWork> all)
{
    std::ranges::stable_sort(all, {}, [](const GpuWork& work) { return std::pair(work.start, work.end); });
    return packIntoLanes(all, [](const GpuWork& work) { return Interval{work.start, work.end}; });
}

/// CUPTI reports a call only after it returned, and a kill loses the last reports. The waits were noted at once.
void addUnreportedWaits(const RecordedProcess& process, const std::vector<RecordView>& waits, GpuRecords& records)
{
    std::unordered_map<std::uint32_t, LateCall> byCorrelation;
    for (const RecordView record : waits) {
        const auto wait = record.as<CudaWait>();
        const journal::RegionId region{wait.head.id};
        if (region != journal::RegionId::None) {
            const std::uint64_t end = std::max({process.end, records.end, wait.time});
            byCorrelation.emplace(wait.correlation, LateCall{wait.time, end, wait.tid, region, record});
        } else if (const auto open = byCorrelation.find(wait.correlation); open != byCorrelation.end()) {
            open->second.end = wait.time;
        }
    }
    for (const LateCall& call : records.calls)
        byCorrelation.erase(call.record.as<CudaCall>().correlation);
    for (const auto& [correlation, call] : byCorrelation) {
        if (process.regions.contains(call.region) && isPlausibleSpan(process, call.start, call.end))
            records.calls.push_back(call);
    }
}

/// Drops the driver's echo of a runtime call, and the overhead of threads that only CUPTI knows.
void tidyCalls(std::vector<LateCall>& calls)
{
    std::ranges::sort(calls, {}, [](const LateCall& call) { return std::tuple(call.start, ~call.end, call.tid); });
    const auto isOverhead = [](const LateCall& call) {
        return call.record.kind() == CudaCall::kind && call.record.as<CudaCall>().polls == 0;
    };
    std::unordered_set<std::uint32_t> threads;
    for (const LateCall& call : calls) {
        if (!isOverhead(call))
            threads.insert(call.tid);
    }
    std::unordered_map<std::uint32_t, std::uint32_t> lastCorrelations;
    std::size_t kept = 0;
    for (const LateCall& call : calls) {
        const std::uint32_t id = call.record.kind() == CudaCall::kind ? call.record.as<CudaCall>().correlation : 0;
        if (threads.contains(call.tid) && (id == 0 || std::exchange(lastCorrelations[call.tid], id) != id))
            calls[kept++] = call;
    }
    calls.resize(kept);
}

std::string memoryCounterName(const journal::GpuAllocation& allocation)
{
    switch (journal::MemoryKind{allocation.head.id}) {
    case journal::MemoryKind::Device:
    case journal::MemoryKind::Array:
        return fmt::format("GPU {} memory in use", allocation.device);
    case journal::MemoryKind::Pinned:
        return "Pinned memory in use";
    case journal::MemoryKind::Managed:
        return "Managed memory in use";
    default:
        return {};
    }
}

/// Turns changes into sums. A change while recording was off shows when it is next on.
void sumUp(const RecordedProcess& process, GpuSeries& series)
{
    auto changes = std::exchange(series.samples, {});
    std::ranges::sort(changes);
    std::int64_t sum = 0;
    auto window = process.windows.begin();
    for (const auto& [time, change] : changes) {
        // The last window may yet be extended to the end of the GPU's work.
        while (window != process.windows.end() && window->to < time && window->to < process.end)
            ++window;
        if (window == process.windows.end())
            break;
        sum = std::max<std::int64_t>(0, static_cast<std::int64_t>(static_cast<std::uint64_t>(sum) + change));
        const std::uint64_t shown = std::max(time, window->from);
        if (!series.samples.empty() && series.samples.back().first == shown)
            series.samples.pop_back();
        series.samples.emplace_back(shown, sum);
    }
}

} // namespace

GpuRecords::GpuRecords(const RecordedProcess& process)
{
    using namespace journal;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<GpuWork>> work;
    std::map<std::string, GpuSeries> series;
    std::vector<RecordView> waits;
    const auto change = [&](const GpuSeries& of, std::uint64_t time, std::int64_t by) {
        if (!of.name.empty() && isPlausibleSpan(process, time, time))
            series.try_emplace(of.name, of).first->second.samples.emplace_back(time, by);
    };
    const auto gather = [&](RecordView record) {
        const std::uint32_t id = record.head().id;
        const Kind kind = record.kind();
        if (kind == CudaCall::kind) {
            const auto call = record.as<CudaCall>();
            if (process.regions.contains(RegionId{id}) && isPlausibleSpan(process, call.start, call.end))
                calls.push_back({call.start, call.end, call.tid, RegionId{id}, record});
        } else if (kind == GpuUnified::kind && UnifiedEvent{id} == UnifiedEvent::CpuFault) {
            change({"Unified memory CPU page faults", "faults", true, {}}, record.as<GpuUnified>().span.start, 1);
        } else if (kind >= GpuKernel::kind && kind <= GpuUnified::kind) {
            const GpuSpan span = record.as<AnyGpuWork>().span;
            if ((kind != GpuKernel::kind || process.regions.contains(RegionId{id}))
                && isPlausibleSpan(process, span.start, span.end)) {
                work[{span.device, span.stream}].push_back({span.start, span.end, record});
                end = std::max(end, span.end);
            }
        } else if (kind == CudaWait::kind) {
            waits.push_back(record);
        } else if (kind == CudaDependency::kind) {
            dependencies.push_back(record.as<CudaDependency>());
        } else if (kind == GpuAllocation::kind) {
            const auto allocation = record.as<GpuAllocation>();
            change({memoryCounterName(allocation), "bytes", false, {}}, allocation.time, allocation.bytes);
        } else if (kind == GpuName::kind) {
            names[{GpuObject{id}, record.as<GpuName>().number}] = process.text(record.as<GpuName>().name);
        } else if (kind == GpuContext::kind) {
            contexts[id] = record.as<GpuContext>();
        }
    };
    process.definitions.forEach(gather);
    for (const RecordedThread& thread : process.threads) {
        if ((thread.kinds >> firstCudaKind).any())
            thread.journal.forEach(gather);
    }

    for (auto& [stream, all] : work) {
        streams[stream].lanes = lanesOfWork(std::move(all));
        if (!isOpenCl(stream.first)) {
            cudaDevices = std::max(cudaDevices, stream.first + 1);
            cudaStreams = std::max(cudaStreams, stream.second + 1);
        }
    }
    addUnreportedWaits(process, waits, *this);
    tidyCalls(calls);
    for (const LateCall& call : calls)
        end = std::max(end, call.end);
    std::ranges::stable_sort(dependencies, {}, &CudaDependency::correlation);
    for (auto& [name, sums] : series) {
        sumUp(process, sums);
        if (!sums.samples.empty()) {
            end = std::max(end, sums.samples.back().first);
            counters.push_back(std::move(sums));
        }
    }
}

const journal::CudaDependency* GpuRecords::dependencyOf(std::uint32_t correlation) const
{
    const auto found = std::ranges::lower_bound(dependencies, correlation, {}, &journal::CudaDependency::correlation);
    return found != dependencies.end() && found->correlation == correlation ? &*found : nullptr;
}

} // namespace warpline::archive
