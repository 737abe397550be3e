#include "model/query/kernel_classes.h"

#include "model/index/lane.h"
#include "model/query/forwarding.h"
#include "model/query/instance_sieve.h"
#include "model/query/operation_scanner.h"
#include "model/query/value_summary.h"

#include <algorithm>
#include <map>

namespace warpline {
namespace {

/// Finds the innermost range around a launch call: one of NVTX, or for another split a construct. Each thread needs its
/// own.
class EnclosingRanges {
public:
    EnclosingRanges(const Index& index, KernelSplit split)
        : m_index(index)
        , m_isRange(split == KernelSplit::Range ? isNvtxRange : isConstruct)
    {
    }

    FunctionId around(CallId launch)
    {
        const auto isRange = [&](FunctionId function) { return m_isRange(m_index.definitions()[function].group); };
        const auto [entry, added] = m_threads.try_emplace(launch.lane.location);
        std::optional<Lane>& lane = entry->second;
        if (added
            && std::ranges::none_of(lane.emplace(m_index, launch.lane).functions.subspan(1), isRange,
                                    &LaneFunction::id))
            lane.reset();
        for (std::optional open = launch.record; lane && open; open = lane->opening(*open)) {
            if (isRange(lane->functionAfter(*open)))
                return lane->functionAfter(*open);
        }
        return FunctionId::None;
    }

private:
    const Index& m_index;
    bool (*m_isRange)(Group);
    std::map<LocationId, std::optional<Lane>> m_threads; ///< Empty for one without ranges.
};

KernelClass classifyKernel(const Definitions& definitions, const Operation& kernel, KernelSplit split,
                           EnclosingRanges& ranges)
{
    KernelClass key{kernel.function};
    switch (split) {
    case KernelSplit::None:
        break;
    case KernelSplit::Shape:
        key.grid = kernel.grid;
        key.block = kernel.block;
        break;
    case KernelSplit::Device:
        key.rank = definitions[kernel.location].process;
        key.device = definitions[kernel.location].device;
        break;
    case KernelSplit::Stream:
        key.stream = kernel.location;
        break;
    case KernelSplit::Range:
    case KernelSplit::Construct:
        key.range = kernel.launch ? ranges.around(*kernel.launch) : FunctionId::None;
        key.launchUnknown = !kernel.launch;
        break;
    }
    return key;
}

struct KernelSamples {
    KernelClassStatistics statistics;
    std::vector<std::uint64_t> durations;

    void addQueue(std::uint64_t count, Nanoseconds total, Nanoseconds longest)
    {
        statistics.queued += count;
        statistics.queueTotal += total;
        statistics.queueMax = std::max(statistics.queueMax, longest);
    }

    void summarise()
    {
        const ValueSummary summary = summariseValues(durations);
        statistics.calls = summary.count;
        statistics.total = Nanoseconds(summary.total);
        statistics.meanNs = summary.mean;
        statistics.medianNs = summary.median;
        statistics.stddevNs = summary.stddev;
        DurationHistogram& histogram = statistics.durations;
        histogram = {Nanoseconds(summary.min), Nanoseconds(summary.max)};
        const Nanoseconds width = histogram.binWidth();
        for (const std::uint64_t duration : durations)
            ++histogram.counts[Nanoseconds(duration - summary.min) / width];
    }
};

} // namespace

Bounds<Nanoseconds> DurationHistogram::boundsOf(std::size_t bin) const
{
    const Nanoseconds least = min + static_cast<std::int64_t>(bin) * binWidth();
    return {least, std::min(least + binWidth() - Nanoseconds{1}, max)};
}

std::vector<KernelClassStatistics> queryKernelClasses(const Trace& trace, const Scope& scope, KernelSplit split,
                                                      const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryKernelClasses, trace, scope, split, stop);
    using Classes = std::map<KernelClass, KernelSamples>;
    // A part for each location, not for each thread, so that the figures are the same in every run.
    std::vector<Classes> parts(trace.definitions().locations.size());
    scanOperations(trace, scope, OperationKind::Kernel, stop, [&] {
        return [&, ranges = EnclosingRanges(trace.index(), split)](const Operation& kernel) mutable {
            Classes& part = parts[indexOf(kernel.location)];
            KernelSamples& samples = part[classifyKernel(trace.definitions(), kernel, split, ranges)];
            if (samples.durations.empty())
                samples.statistics.appearance = {kernel.location, part.size() - 1};
            samples.durations.push_back(kernel.duration.count());
            if (kernel.launchTime && *kernel.launchTime <= kernel.start)
                samples.addQueue(1, kernel.start - *kernel.launchTime, kernel.start - *kernel.launchTime);
        };
    });
    Classes all;
    for (Classes& part : parts) {
        all.merge(part);
        for (const auto& [key, samples] : part) {
            KernelSamples& sum = all[key];
            sum.durations.insert(sum.durations.end(), samples.durations.begin(), samples.durations.end());
            sum.addQueue(samples.statistics.queued, samples.statistics.queueTotal, samples.statistics.queueMax);
        }
        part.clear();
    }
    tbb::parallel_for_each(all, [&](Classes::value_type& entry) {
        throwIfStopped(stop);
        entry.second.statistics.key = entry.first;
        entry.second.summarise();
    });
    std::vector<KernelClassStatistics> rows;
    rows.reserve(all.size());
    for (const auto& entry : all)
        rows.push_back(entry.second.statistics);
    return rows;
}

KernelClass kernelClassOf(const Trace& trace, const Operation& kernel, KernelSplit split)
{
    if (trace.isRemote())
        return askServer(kernelClassOf, trace, kernel, split);
    EnclosingRanges ranges(trace.index(), split);
    return classifyKernel(trace.definitions(), kernel, split, ranges);
}

Listing listKernels(const Trace& trace, const Scope& scope, KernelSplit split, const KernelClass& key,
                    const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(listKernels, trace, scope, split, key, stop);
    InstanceSieve sieve;
    scanOperations(trace, scope, OperationKind::Kernel, stop, [&] {
        return [&, part = &sieve.local(),
                ranges = EnclosingRanges(trace.index(), split)](const Operation& kernel) mutable {
            if (kernel.function == key.function && kernel.call
                && classifyKernel(trace.definitions(), kernel, split, ranges) == key)
                part->add({kernel.start, kernel.duration, *kernel.call});
        };
    });
    return sieve.finish();
}

} // namespace warpline
