#include "model/analysis/critical/process_gpus.h"

#include "model/query/collective_instances.h"

#include <algorithm>

namespace warpline::critical {

ProcessGpus::ProcessGpus(const Index& index, ProcessId process, const DependencyReader& reader,
                         const QueryProgress& progress)
    : m_index(index)
{
    const auto locations = index.locationsOf(process);
    for (std::size_t i = locations.first; i < locations.second; ++i) {
        if (index.definitions().locations[i].kind == LocationKind::Stream)
            m_streams.emplace_back(index, static_cast<LocationId>(i), progress);
    }
    if (m_streams.empty())
        return;
    for (const StatedDependency& dependency : reader.read(process, progress)) {
        if (dependency.kind == DependencyKind::StreamForEvent) {
            const auto waiting = numbered(dependency.device, dependency.stream);
            const auto awaited = numbered(dependency.awaitedDevice, dependency.awaitedStream);
            if (!waiting || !awaited || !dependency.recorded)
                continue;
            if (const auto work = m_streams[*awaited].frontAt(*dependency.recorded))
                m_streams[*waiting].addAwaited(dependency.time, *work);
        } else if (dependency.kind != DependencyKind::Record) {
            m_hostWaits.push_back(dependency);
        }
    }
    std::ranges::stable_sort(m_hostWaits, {}, &StatedDependency::thread);
}

const StreamWork* ProcessGpus::stream(LocationId location) const
{
    const auto found = std::ranges::lower_bound(m_streams, location, {}, &StreamWork::location);
    return found != m_streams.end() && found->location() == location ? &*found : nullptr;
}

std::optional<std::size_t> ProcessGpus::numbered(std::int64_t device, std::int64_t number) const
{
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < m_streams.size() && number >= 0; ++i) {
        const Location& location = m_index.definitions()[m_streams[i].location()];
        if (location.stream == number && (!found || location.device == device))
            found = i;
    }
    return found;
}

const StatedDependency* ProcessGpus::statedBy(LocationId thread, const Hold& hold) const
{
    const auto keyOf = [](const StatedDependency& wait) { return std::pair(wait.thread, wait.time); };
    const auto found = std::ranges::lower_bound(m_hostWaits, std::pair(thread, hold.range.from), {}, keyOf);
    return found != m_hostWaits.end() && keyOf(*found) < std::pair(thread, hold.range.to) ? &*found : nullptr;
}

std::optional<GpuWork> ProcessGpus::copyOf(LocationId thread, const Hold& hold) const
{
    const auto launched = m_index.read(m_index[thread].launched);
    const ColumnReader times = m_index.read(m_index[LaneId{thread}].times);
    std::optional<GpuWork> last;
    // The launch may be a driver call inside this one.
    for (std::uint64_t i = launched.column(&LaunchedRow::call1).lowerBound(hold.record + 1);
         i < launched.size() && Nanoseconds(times[launched[i].call1 - 1]) < hold.range.to; ++i) {
        if (const StreamWork* target = stream(static_cast<LocationId>(launched[i].stream)))
            last = laterOf(last, target->ofRow(launched[i].operation));
    }
    return last;
}

std::optional<GpuWork> ProcessGpus::lastInside(const Hold& hold, const StatedDependency* stated) const
{
    // By the GPU's clock, awaited work can end just after the call. Beside a short call, that is more often chance.
    const bool tolerant = hold.kind == HoldKind::DeviceSync || hold.range.length().count() > 100 * clockToleranceNs;
    const std::int64_t device = stated && stated->kind == DependencyKind::HostForDevice ? stated->device : -1;
    std::optional<GpuWork> last;
    for (const StreamWork& candidate : m_streams) {
        const std::int64_t own = m_index.definitions()[candidate.location()].device;
        if (device >= 0 && own >= 0 && own != device)
            continue;
        std::size_t count = candidate.startedBefore(hold.range.to);
        if (count == 0 || candidate.lastOf(count)->range.to <= hold.range.from)
            continue;
        // The call does not wait for what another thread launches meanwhile.
        const auto launchedMeanwhile = [&](std::size_t number) {
            return candidate.launch(number) && candidate.launchTime(number) > hold.range.from;
        };
        while (count > 0 && launchedMeanwhile(count - 1) && candidate.at(count - 1).range.from > hold.range.from)
            --count;
        last = laterOf(last, candidate.lastOf(count, hold.range.to + Nanoseconds(tolerant ? clockToleranceNs : 0)));
    }
    return last;
}

std::optional<GpuWork> ProcessGpus::awaitedBy(LocationId thread, const Hold& hold) const
{
    const TimeRange call = hold.range;
    const auto ifInCall = [&](const std::optional<GpuWork>& work) {
        return work && work->range.to > call.from && work->range.from < call.to ? work : std::nullopt;
    };
    if (m_streams.empty())
        return std::nullopt;
    if (hold.kind == HoldKind::BlockingCopy || hold.kind == HoldKind::MaybeBlockingCopy) {
        const auto copy = copyOf(thread, hold);
        if (hold.kind == HoldKind::BlockingCopy)
            return ifInCall(copy) ? copy : ifInCall(lastInside(hold, nullptr));
        // From pageable memory, the call returns while the last part is still on its way.
        if (copy)
            return copy->range.to - call.to < call.to - copy->range.from ? ifInCall(copy) : std::nullopt;
        const auto last = ifInCall(lastInside(hold, nullptr));
        const bool likelyOwn = last && last->range.from >= call.from && last->stream->isCopy(last->number)
            && !last->stream->launch(last->number);
        return likelyOwn ? last : std::nullopt;
    }

    const StatedDependency* stated = statedBy(thread, hold);
    const bool forStream = stated && stated->kind == DependencyKind::HostForStream && stated->stream >= 0;
    const bool forEvent
        = stated && stated->kind == DependencyKind::HostForEvent && stated->recorded && stated->awaitedStream >= 0;
    if (forStream || forEvent) {
        const auto place = forStream ? numbered(stated->device, stated->stream)
                                     : numbered(stated->awaitedDevice, stated->awaitedStream);
        if (place) {
            const StreamWork& target = m_streams[*place];
            const Nanoseconds cutoff = forStream ? stated->time : *stated->recorded;
            auto front = target.frontAt(cutoff);
            // Work without a known launch, such as from before the recording began, may have been queued by then.
            // It also misleads the search by launch.
            const auto last = target.lastOf(target.size(), call.to);
            if (last && (!target.launch(last->number) || target.launchTime(last->number) < cutoff))
                front = laterOf(front, last);
            // By the GPU's clock, a short last piece of work can even start after the call.
            return front && front->range.from >= call.to ? aheadOf(*front, hold, call.to) : ifInCall(front);
        }
        // A stream without work has no row, yet it may have waited for others.
    }
    return hold.kind == HoldKind::Poll ? std::nullopt : ifInCall(lastInside(hold, stated));
}

std::optional<GpuWork> ProcessGpus::aheadOf(const GpuWork& awaited, const Hold& hold, Nanoseconds time) const
{
    const auto ifInCall = [&](const std::optional<GpuWork>& work) {
        return work && work->range.to > hold.range.from ? work : std::nullopt;
    };
    if (const auto own = ifInCall(awaited.stream->lastOf(awaited.stream->startedBefore(time))))
        return own;
    return ifInCall(lastInside({.range = {hold.range.from, time}}, nullptr));
}

} // namespace warpline::critical
