// ActivityWriter: what happens on the host.
#include "collector/cuda/activity_writer.h"

#include "collector/core/recorder.h"

#include <utility>

namespace warpline::cuda {
namespace {

using namespace journal;

/// Polls further apart than this have work between them, which a folded call would hide.
constexpr std::uint64_t pollGapNs = 20'000;

/// GPU times are interpolated onto our clock, so they can be a little off. Another clock is off by far more.
constexpr std::uint64_t clockSlackNs = 1'000'000'000;

template <class Activity>
const Activity& activityAs(const CUpti_Activity& record)
{
    return reinterpret_cast<const Activity&>(record);
}

/// Kinds that the headers of CUDA 12.0 have no names for.
enum LaterOverhead : std::uint32_t {
    ModuleLoading = 4 << 16,
    KernelLoading = 5 << 16,
    CommandBufferFull = 6 << 16,
    UnifiedMemoryStart = 8 << 16,
};

RegionId overheadRegion(std::uint32_t kind)
{
    switch (kind) {
    case CUPTI_ACTIVITY_OVERHEAD_DRIVER_COMPILER:
        return collector::defineRegion("JIT compilation", RegionKind::CudaDriver);
    case ModuleLoading:
        return collector::defineRegion("Module loading", RegionKind::CudaDriver);
    case KernelLoading:
        return collector::defineRegion("Kernel loading", RegionKind::CudaDriver);
    case CommandBufferFull:
        return collector::defineRegion("Launch queue full", RegionKind::CudaDriver);
    case CUPTI_ACTIVITY_OVERHEAD_CUPTI_INSTRUMENTATION:
    case CUPTI_ACTIVITY_OVERHEAD_CUPTI_RESOURCE:
    case UnifiedMemoryStart:
        return collector::defineRegion("CUPTI overhead", RegionKind::Overhead);
    default:
        return RegionId::None;
    }
}

} // namespace

void nameGpuObject(GpuObject object, std::uint32_t number, const char* name)
{
    if (name)
        collector::appendDefinition(GpuName{headOf<GpuName>(object), number, collector::defineText(name)});
}

ActivityWriter::ActivityWriter(const ApiCalls& calls, std::uint32_t cuptiVersion)
    : m_calls(calls)
    , m_cuptiVersion(cuptiVersion)
    , m_started(collector::now())
{
}

void ActivityWriter::write(const CUpti_Activity& record)
{
    switch (record.kind) {
    case CUPTI_ACTIVITY_KIND_RUNTIME:
        return call(activityAs<CUpti_ActivityAPI>(record), CUPTI_CB_DOMAIN_RUNTIME_API);
    case CUPTI_ACTIVITY_KIND_DRIVER:
        return call(activityAs<CUpti_ActivityAPI>(record), CUPTI_CB_DOMAIN_DRIVER_API);
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
        return kernel(activityAs<CUpti_ActivityKernel9>(record));
    case CUPTI_ACTIVITY_KIND_MEMCPY:
        return copy(activityAs<CUpti_ActivityMemcpy5>(record));
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
        return peerCopy(activityAs<CUpti_ActivityMemcpyPtoP4>(record));
    case CUPTI_ACTIVITY_KIND_MEMSET:
        return memset(activityAs<CUpti_ActivityMemset4>(record));
    case CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER:
        return unified(activityAs<CUpti_ActivityUnifiedMemoryCounter2>(record));
    case CUPTI_ACTIVITY_KIND_MEMORY2:
        return allocation(activityAs<CUpti_ActivityMemory3>(record));
    case CUPTI_ACTIVITY_KIND_OVERHEAD:
        return overhead(activityAs<CUpti_ActivityOverhead>(record));
    case CUPTI_ACTIVITY_KIND_DEVICE: {
        const auto& device = activityAs<CUpti_ActivityDevice4>(record);
        return nameGpuObject(GpuObject::Device, device.id, device.isCudaVisible ? device.name : nullptr);
    }
    case CUPTI_ACTIVITY_KIND_CONTEXT: {
        const auto& context = activityAs<CUpti_ActivityContext>(record);
        return collector::appendDefinition(
            GpuContext{headOf<GpuContext>(context.contextId), context.deviceId, context.nullStreamId});
    }
    default:
        return;
    }
}

void ActivityWriter::endBuffer()
{
    m_kernels.clear();
    if (m_untimed > 0)
        collector::note(NoteKind::Dropped, "unfinished or untimed GPU records", std::exchange(m_untimed, 0));
}

void ActivityWriter::keepLaunches(std::uint32_t firstCorrelation, std::uint32_t lastCorrelation)
{
    m_keptLaunches.emplace_back(firstCorrelation, lastCorrelation);
}

bool ActivityWriter::isTimed(std::uint64_t start, std::uint64_t end)
{
    const bool timed
        = start != 0 && start <= end && start + clockSlackNs >= m_started && end <= collector::now() + clockSlackNs;
    m_untimed += !timed;
    return timed;
}

void ActivityWriter::call(const CUpti_ActivityAPI& record, CUpti_CallbackDomain domain)
{
    const ApiCall api = m_calls.find(domain, record.cbid);
    if (api.region == RegionId::None || !isTimed(record.start, record.end))
        return;
    m_lastCallEnd = std::max(m_lastCallEnd, std::uint64_t{record.end});
    if (!collector::recordsBetween(record.start, record.end))
        return;
    CudaCall next{headOf<CudaCall>(api.region), record.start,       record.end, record.threadId,
                  record.correlationId,         record.returnValue, 1};
    if (m_polling && m_polling->head.id == next.head.id && m_polling->tid == next.tid
        && next.start - m_polling->end <= pollGapNs) {
        next.start = m_polling->start;
        next.polls += m_polling->polls;
        m_polling.reset();
    }
    endPolling();
    // The runtime and the driver have the same number for this.
    if (api.polls && next.result == CUDA_ERROR_NOT_READY)
        m_polling = next;
    else
        m_written += collector::appendLate(next);
}

void ActivityWriter::endPolling()
{
    if (m_polling)
        m_written += collector::appendLate(*m_polling);
    m_polling.reset();
}

void ActivityWriter::overhead(const CUpti_ActivityOverhead& record)
{
    const RegionId region = overheadRegion(record.overheadKind);
    if (region != RegionId::None && record.objectKind == CUPTI_ACTIVITY_OBJECT_THREAD && record.start >= m_started
        && record.start <= record.end && record.end <= collector::now()
        && collector::recordsBetween(record.start, record.end)) {
        collector::appendLate(
            CudaCall{headOf<CudaCall>(region), record.start, record.end, record.objectId.pt.threadId, 0, 0, 0});
    }
}

} // namespace warpline::cuda
