// ActivityWriter: what happens on the GPU.
#include "collector/core/recorder.h"
#include "collector/cuda/activity_writer.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpline::cuda {
namespace {

using namespace journal;

template <class Activity>
GpuSpan spanOf(const Activity& record)
{
    return {record.start,         record.end,     record.deviceId,   record.streamId,
            record.correlationId, record.graphId, record.graphNodeId};
}

template <class Number>
std::array<std::uint32_t, 3> extentOf(Number x, Number y, Number z)
{
    return {static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y), static_cast<std::uint32_t>(z)};
}

MemoryKind memoryKindOf(unsigned kind)
{
    using enum MemoryKind;
    constexpr std::array byCuptiKind{Unknown, Pageable, Pinned, Device, Array, Managed, Device, Managed};
    return kind < byCuptiKind.size() ? byCuptiKind[kind] : Unknown;
}

/// An array is device memory.
CopyWay copyWayOf(unsigned kind)
{
    using enum CopyWay;
    constexpr std::array byCuptiKind{Unknown,        HostToDevice,   DeviceToHost,   HostToDevice,
                                     DeviceToHost,   DeviceToDevice, DeviceToDevice, DeviceToDevice,
                                     DeviceToDevice, HostToHost,     PeerToPeer};
    return kind < byCuptiKind.size() ? byCuptiKind[kind] : Unknown;
}

template <class Activity>
GpuCopy copyOf(const Activity& record, std::uint32_t sourceDevice, std::uint32_t targetDevice)
{
    return {headOf<GpuCopy>(copyWayOf(record.copyKind)),
            spanOf(record),
            record.bytes,
            memoryKindOf(record.srcKind),
            memoryKindOf(record.dstKind),
            sourceDevice,
            targetDevice};
}

KernelLaunch launchOf(const CUpti_ActivityKernel9& record, [[maybe_unused]] std::uint32_t cuptiVersion)
{
    if (record.launchType == CUPTI_ACTIVITY_LAUNCH_TYPE_COOPERATIVE_SINGLE_DEVICE
        || record.launchType == CUPTI_ACTIVITY_LAUNCH_TYPE_COOPERATIVE_MULTI_DEVICE)
        return KernelLaunch::Cooperative;
#if CUPTI_API_VERSION >= 130000
    if (cuptiVersion >= cupti13 && reinterpret_cast<const CUpti_ActivityKernel10&>(record).isDeviceLaunched)
        return KernelLaunch::FromDevice;
#endif
    return KernelLaunch::Plain;
}

std::optional<UnifiedEvent> unifiedEventOf(CUpti_ActivityUnifiedMemoryCounterKind kind)
{
    switch (kind) {
    case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD:
        return UnifiedEvent::ToDevice;
    case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH:
        return UnifiedEvent::ToHost;
    case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOD:
        return UnifiedEvent::ToPeer;
    case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT:
        return UnifiedEvent::GpuFaults;
    case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_CPU_PAGE_FAULT_COUNT:
        return UnifiedEvent::CpuFault;
    case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_THRASHING:
        return UnifiedEvent::Thrashing;
    case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_THROTTLING:
        return UnifiedEvent::Throttling;
    default:
        return std::nullopt;
    }
}

} // namespace

template <class Record>
void ActivityWriter::append(const Record& record)
{
    const GpuSpan& span = record.span;
    const auto wasLaunchedInRange = [&] {
        const auto range = std::ranges::lower_bound(m_keptLaunches, span.correlation, {},
                                                    &std::pair<std::uint32_t, std::uint32_t>::second);
        return range != m_keptLaunches.end() && range->first <= span.correlation;
    };
    if (isTimed(span.start, span.end) && (collector::recordsBetween(span.start, span.end) || wasLaunchedInRange()))
        m_written += collector::appendLate(record);
}

void ActivityWriter::kernel(const CUpti_ActivityKernel9& record)
{
    const char* const name = record.name;
    const auto [known, added] = m_kernels.try_emplace(name);
    if (added)
        known->second = collector::defineRegion(name && *name ? name : "(unnamed kernel)", RegionKind::Kernel);
    if (known->second == RegionId::None)
        return;
    const GpuKernel whole{headOf<GpuKernel>(known->second),
                          spanOf(record),
                          extentOf(record.gridX, record.gridY, record.gridZ),
                          extentOf(record.blockX, record.blockY, record.blockZ),
                          extentOf(record.clusterX, record.clusterY, record.clusterZ),
                          record.registersPerThread,
                          static_cast<std::uint32_t>(record.staticSharedMemory),
                          static_cast<std::uint32_t>(record.dynamicSharedMemory),
                          record.localMemoryPerThread,
                          launchOf(record, m_cuptiVersion)};
    m_awaitsTimes&& record.start == 0 && record.graphId == 0 ? join(whole) : append(whole);
}

void ActivityWriter::timeKernel(std::uint32_t correlation, std::uint64_t start, std::uint64_t end)
{
    join({.span = {.start = start, .end = end, .correlation = correlation}});
}

void ActivityWriter::join(const GpuKernel& half)
{
    const auto [other, added] = m_halves.try_emplace(half.span.correlation, half);
    if (added)
        return;
    const GpuSpan times = half.span.start != 0 ? half.span : other->second.span;
    GpuKernel whole = half.span.start != 0 ? other->second : half;
    m_halves.erase(other);
    whole.span.start = times.start;
    whole.span.end = times.end;
    append(whole);
}

void ActivityWriter::finish()
{
    m_untimed += std::ranges::count_if(std::exchange(m_halves, {}),
                                       [](const auto& entry) { return entry.second.span.start == 0; });
    endBuffer();
}

void ActivityWriter::copy(const CUpti_ActivityMemcpy5& record)
{
    append(copyOf(record, noCudaId, noCudaId));
}

void ActivityWriter::peerCopy(const CUpti_ActivityMemcpyPtoP4& record)
{
    append(copyOf(record, record.srcDeviceId, record.dstDeviceId));
}

void ActivityWriter::memset(const CUpti_ActivityMemset4& record)
{
    append(
        GpuMemset{headOf<GpuMemset>(record.value), spanOf(record), record.bytes, memoryKindOf(record.memoryKind), 0});
}

void ActivityWriter::unified(const CUpti_ActivityUnifiedMemoryCounter2& record)
{
    const std::optional<UnifiedEvent> event = unifiedEventOf(record.counterKind);
    if (!event)
        return;
    const bool toDevice = event == UnifiedEvent::ToDevice || event == UnifiedEvent::ToPeer;
    GpuUnified out{headOf<GpuUnified>(*event),
                   {record.start, record.end, toDevice ? record.dstId : record.srcId, noCudaId, 0, 0, 0},
                   record.value,
                   record.address,
                   MigrationCause::Unknown,
                   event == UnifiedEvent::ToPeer ? record.srcId : noCudaId};
    if (toDevice || event == UnifiedEvent::ToHost)
        out.cause = static_cast<MigrationCause>(record.flags); // CUPTI has them in the same order.
    // Here the source is a mask of the devices that fight for the pages. The first one's row shows it.
    if (event == UnifiedEvent::Thrashing && record.srcId != 0)
        out.span.device = std::countr_zero(std::uint32_t{record.srcId});
    // These are instants, and the value of a CPU fault is a program counter.
    if (event == UnifiedEvent::CpuFault || event == UnifiedEvent::Thrashing)
        out.span.end = out.span.start;
    if (event == UnifiedEvent::CpuFault)
        out.amount = 1;
    append(out);
}

void ActivityWriter::allocation(const CUpti_ActivityMemory3& record)
{
    if (!isTimed(record.timestamp, record.timestamp) || collector::isOver(record.timestamp))
        return;
    const auto bytes = static_cast<std::int64_t>(record.bytes);
    const bool freed = record.memoryOperationType == CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_RELEASE;
    collector::appendLate(GpuAllocation{headOf<GpuAllocation>(memoryKindOf(record.memoryKind)), record.timestamp,
                                        freed ? -bytes : bytes, record.deviceId, record.correlationId});
}

} // namespace warpline::cuda
