#include "model/analysis/gpu_time.h"

#include "model/analysis/device_work.h"
#include "model/analysis/host_stretches.h"
#include "model/query/forwarding.h"
#include "model/query/in_parallel.h"

namespace warpline {
namespace {

using namespace std::chrono_literals;

/// A shorter gap is the time that a GPU takes to start the next operation.
constexpr Nanoseconds longestKernelWait = 30us;

std::optional<DeviceTime> sumDeviceTime(const WorkingDevice& device, WorkSequence work, TimeRange window,
                                        const CallFilter& filter, const std::vector<WorkRole>& roles)
{
    RangeUnion busy;
    RangeUnion kernels;
    RangeUnion compute;
    RangeUnion communication;
    std::optional<Nanoseconds> first;
    bool anyKept = false;
    while (const Operation* operation = work.next()) {
        const TimeRange inside = sharedPart(rangeOf(*operation), window);
        if (operation->kind == OperationKind::Other || (inside.length() == 0ns && !window.contains(operation->start)))
            continue;
        first = first.value_or(inside.from);
        busy.add(inside);
        if (!filter.keeps(operation->function, operation->duration))
            continue;
        anyKept = true;
        if (operation->kind == OperationKind::Kernel) {
            kernels.add(inside);
            (roles[indexOf(operation->function)] == WorkRole::Communication ? communication : compute).add(inside);
        }
    }
    if (!anyKept)
        return std::nullopt;
    return DeviceTime{device.rank,    device.number,        {*first, busy.end},
                      compute.length, communication.length, compute.length + communication.length - kernels.length,
                      busy.length};
}

struct StreamIdle {
    std::array<IdleStatistics, idleCauseCount> causes;
    StretchTotals fillers;
};

void addIdleStatistics(IdleStatistics& sum, const IdleStatistics& part)
{
    sum.gaps += part.gaps;
    sum.total += part.total;
    if (part.longest.range.length() > sum.longest.range.length())
        sum.longest = part.longest;
}

/// A copy may have no box of its own.
CallId boxOfWork(const Operation& operation)
{
    return operation.call.value_or(operation.launch.value_or(CallId{{operation.location}}));
}

StreamIdle sumStreamIdle(const Index& index, WorkSequence work, TimeRange window, const CallFilter& filter,
                         const std::vector<WorkRole>& roles)
{
    StreamIdle idle;
    HostReader host(index);
    std::optional<Nanoseconds> busyUntil;
    while (const Operation* next = work.next()) {
        if (next->kind == OperationKind::Other || roles[indexOf(next->function)] == WorkRole::UnifiedMemory)
            continue;
        const TimeRange gap{busyUntil.value_or(next->start), next->start};
        busyUntil = std::max(gap.from, rangeOf(*next).to);
        const TimeRange inside = sharedPart(gap, window);
        if (inside.length() == 0ns || !filter.keeps(next->function, next->duration))
            continue;
        const IdleCause cause = next->launch && *next->launchTime > gap.from ? IdleCause::HostWait
            : gap.length() < longestKernelWait                               ? IdleCause::KernelWait
                                                                             : IdleCause::Other;
        addIdleStatistics(idle.causes[indexOf(cause)],
                          {1, inside.length(), {inside, cause, boxOfWork(*next), next->launch}});
        if (cause == IdleCause::HostWait) {
            host.stretches(next->launch->lane.location, inside,
                           [&](const HostStretch& stretch) { idle.fillers.add(stretch, stretch.range.length()); });
        }
    }
    return idle;
}

} // namespace

std::vector<DeviceTime> queryDeviceTimes(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryDeviceTimes, trace, scope, stop);
    const CallFilter filter(trace.definitions(), scope.filter);
    const std::vector<WorkingDevice> devices = workingDevices(trace, scope.filter);
    const std::vector<WorkRole> roles = workRoles(trace.definitions());
    const QueryProgress progress(stop, workRowsOf(trace.index(), devices, scope.range));
    std::vector<std::optional<DeviceTime>> found(devices.size());
    forEachInParallel(devices.size(), [&](std::size_t i) {
        found[i] = sumDeviceTime(devices[i], {trace.index(), devices[i].locations, scope.range, progress}, scope.range,
                                 filter, roles);
    });
    std::vector<DeviceTime> times;
    for (const std::optional<DeviceTime>& time : found) {
        if (time)
            times.push_back(*time);
    }
    return times;
}

std::string_view idleCauseName(IdleCause cause)
{
    constexpr std::array<std::string_view, idleCauseCount> names{"host_wait", "kernel_wait", "other"};
    return names[indexOf(cause)];
}

GpuIdle queryGpuIdle(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryGpuIdle, trace, scope, stop);
    const Index& index = trace.index();
    const CallFilter filter(trace.definitions(), scope.filter);
    const std::vector<WorkingDevice> devices = workingDevices(trace, scope.filter);
    const std::vector<WorkRole> roles = workRoles(trace.definitions());
    std::vector<LocationId> streams;
    for (const WorkingDevice& device : devices) {
        std::ranges::copy_if(device.locations, std::back_inserter(streams),
                             [&](LocationId id) { return trace.definitions()[id].kind == LocationKind::Stream; });
    }
    const QueryProgress progress(stop, workRowsOf(index, devices, scope.range));
    std::vector<StreamIdle> ofStreams(streams.size());
    forEachInParallel(streams.size(), [&](std::size_t i) {
        ofStreams[i] = sumStreamIdle(index, {index, std::span(&streams[i], 1), scope.range, progress}, scope.range,
                                     filter, roles);
    });

    GpuIdle idle;
    StretchTotals fillers;
    for (const StreamIdle& stream : ofStreams) {
        for (std::size_t cause = 0; cause < idleCauseCount; ++cause)
            addIdleStatistics(idle.causes[cause], stream.causes[cause]);
        fillers.add(stream.fillers);
    }
    for (const StretchTotals::Entry& entry : fillers.largestFirst())
        idle.fillers.push_back({entry.longest.function, entry.total, entry.longest.call(index)});
    return idle;
}

} // namespace warpline
