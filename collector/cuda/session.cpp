// Session: taking CUPTI, and its callbacks.
#include "collector/cuda/session.h"

#include "collector/core/recorder.h"

#include <pthread.h>
#include <unistd.h>

#include <cstring>
#include <stdexcept>

namespace warpline::cuda {
namespace {

/// The runtime calls the driver, and only the outer call is recorded.
void observeCall(const CUpti_CallbackData& call)
{
    thread_local int depth = 0;
    if (call.callbackSite == CUPTI_API_ENTER ? depth++ == 0 : depth > 0 && --depth == 0)
        collector::observe({collector::now(), call.callbackSite == CUPTI_API_ENTER ? call.correlationId : 0});
}

} // namespace

void Session::start()
{
    // The threads that CUPTI starts are not the program's either.
    const collector::OwnWork own;
    auto* session = new Session;
    session->subscribe();
    s_current = session;
    pthread_atfork(nullptr, nullptr, [] { s_current = nullptr; });
    try {
        session->enable();
        session->startFlushing();
    } catch (...) {
        session->disable();
        session->m_cupti.cuptiUnsubscribe(session->m_subscriber);
        throw;
    }
}

void Session::subscribe()
{
    std::array<char, 256> holder{};
    SubscriberNames names{sizeof names, "Warpline", holder.data(), holder.size() - 1};
    const auto callback = [](void*, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
        with([&](Session& session) { session.onCallback(domain, id, data); });
    };
    const CUptiResult result = m_cupti.subscribeByName
        ? m_cupti.subscribeByName(&m_subscriber, callback, nullptr, &names)
        : m_cupti.cuptiSubscribe(&m_subscriber, callback, nullptr);
    if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
        const bool named = holder[0] != 0 && !std::strstr(holder.data(), "<not provided>");
        const std::string name = named ? std::string(" (") + holder.data() + ")" : "";
        throw std::runtime_error("another tool" + name + " is using CUPTI. Run without that profiler or debugger");
    }
    m_cupti.require(result);
}

void Session::enable()
{
    // The clock must be set once, before any context exists.
    m_cupti.require(m_cupti.cuptiActivityRegisterTimestampCallback(timestamp));
    m_cupti.require(m_cupti.cuptiSetThreadIdType(CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM));
    std::uint8_t zeroed = 1;
    std::size_t size = sizeof zeroed;
    m_cupti.cuptiActivitySetAttribute(CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER, &size, &zeroed);
    m_cupti.require(m_cupti.cuptiActivityRegisterCallbacks(
        [](std::uint8_t** buffer, std::size_t* bytes, std::size_t* mostRecords) {
            std::span<std::uint8_t> taken;
            with([&](Session& session) { taken = session.m_buffers.take(collector::now()); });
            std::tie(*buffer, *bytes, *mostRecords) = std::tuple(taken.data(), taken.size(), 0);
        },
        [](CUcontext, std::uint32_t, std::uint8_t* buffer, std::size_t, std::size_t validBytes) {
            with([&](Session& session) { session.onBuffer(buffer, validBytes); });
        }));

    // CUPTI_ACTIVITY_KIND_KERNEL would run kernels one at a time.
    m_cupti.require(m_cupti.cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
    m_kinds = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER};
    constexpr std::array<std::pair<CUpti_ActivityKind, const char*>, 7> others{{
        {CUPTI_ACTIVITY_KIND_MEMCPY, "copies"},
        {CUPTI_ACTIVITY_KIND_MEMCPY2, "peer copies"},
        {CUPTI_ACTIVITY_KIND_MEMSET, "memsets"},
        {CUPTI_ACTIVITY_KIND_MEMORY2, "allocations"},
        {CUPTI_ACTIVITY_KIND_OVERHEAD, "overheads"},
        {CUPTI_ACTIVITY_KIND_DEVICE, "device names"},
        {CUPTI_ACTIVITY_KIND_CONTEXT, "contexts"},
    }};
    for (const auto& [kind, what] : others) {
        if (const CUptiResult result = m_cupti.cuptiActivityEnable(kind); result == CUPTI_SUCCESS) {
            m_kinds.push_back(kind);
        } else {
            collector::note(journal::NoteKind::Unavailable,
                            std::string("CUDA ") + what + " were not recorded: " + m_cupti.describe(result) + ".");
        }
    }
    m_calls.enable(m_cupti, m_subscriber, true);
    m_copyValues = CopyValues::start(m_cupti, m_subscriber);
    const auto timer = [this](std::uint32_t correlation, std::uint64_t start, std::uint64_t end) {
        const std::scoped_lock lock(m_writerMutex);
        m_writer.timeKernel(correlation, start, end);
    };
    m_counters = GpuCounters::start(m_cupti, m_subscriber, timer,
                                    [] { with([](Session& session) { session.m_counters->finish(); }); });
    if (m_counters && m_counters->replaysKernels())
        m_writer.awaitKernelTimes();

    m_cupti.cuptiEnableCallback(1, m_subscriber, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CU_INIT_FINISHED);
    m_cupti.cuptiEnableCallback(1, m_subscriber, CUPTI_CB_DOMAIN_RUNTIME_API,
                                CUPTI_RUNTIME_TRACE_CBID_cudaDeviceReset_v3020);
    for (const CUpti_CallbackId id :
         {CUPTI_DRIVER_TRACE_CBID_cuProfilerStart, CUPTI_DRIVER_TRACE_CBID_cuProfilerStop,
          CUPTI_DRIVER_TRACE_CBID_cuMemAllocManaged, CUPTI_DRIVER_TRACE_CBID_cuEventDestroy_v2})
        m_cupti.cuptiEnableCallback(1, m_subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
}

/// Possible only between the driver's start and the first context.
void Session::enableUnifiedMemory()
{
    const collector::OwnWork own;
    std::vector<CUpti_ActivityUnifiedMemoryCounterConfig> counters;
    for (const auto kind :
         {CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD,
          CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH,
          CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOD,
          CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_CPU_PAGE_FAULT_COUNT,
          CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT,
          CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_THRASHING, CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_THROTTLING})
        counters.push_back({CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_SCOPE_PROCESS_ALL_DEVICES, kind, 0, 1});
    CUptiResult result = m_cupti.cuptiActivityConfigureUnifiedMemoryCounter(counters.data(), counters.size());
    if (result == CUPTI_SUCCESS)
        result = m_cupti.cuptiActivityEnable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER);
    m_unifiedFault = result;
}

void Session::onCallback(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data)
{
    if (m_counters)
        m_counters->onCallback(domain, id, data);
    if (domain == CUPTI_CB_DOMAIN_RESOURCE && id == CUPTI_CBID_RESOURCE_CU_INIT_FINISHED)
        return enableUnifiedMemory();
    const bool driver = domain == CUPTI_CB_DOMAIN_DRIVER_API;
    if (!driver && domain != CUPTI_CB_DOMAIN_RUNTIME_API)
        return;
    const auto& call = *static_cast<const CUpti_CallbackData*>(data);
    const bool entering = call.callbackSite == CUPTI_API_ENTER;
    const ApiCall api = m_calls.find(domain, id);
    if (collector::hasObservers && api.region != journal::RegionId::None)
        observeCall(call);
    if (driver && m_copyValues)
        m_copyValues->onDriverCall(call);
    if (api.dependency)
        m_dependencies.onCall(api, call);
    if (api.waits) {
        onWait(api.region, call, driver);
    } else if (driver && id == CUPTI_DRIVER_TRACE_CBID_cuEventDestroy_v2 && entering) {
        m_dependencies.forget(static_cast<const cuEventDestroy_v2_params*>(call.functionParams)->hEvent);
    } else if (!driver && id == CUPTI_RUNTIME_TRACE_CBID_cudaDeviceReset_v3020 && entering) {
        flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    } else if (driver && id == CUPTI_DRIVER_TRACE_CBID_cuProfilerStart && entering) {
        onProfiler(true, call.correlationId);
    } else if (driver && id == CUPTI_DRIVER_TRACE_CBID_cuProfilerStop && entering) {
        onProfiler(false, call.correlationId);
    } else if (driver && id == CUPTI_DRIVER_TRACE_CBID_cuMemAllocManaged) {
        // Only a program that uses unified memory needs to hear this.
        if (const CUptiResult fault = m_unifiedFault.exchange(CUPTI_SUCCESS); fault != CUPTI_SUCCESS) {
            collector::note(journal::NoteKind::Unavailable,
                            "Unified memory was not recorded: CUPTI reports " + m_cupti.describe(fault) + ".");
        }
    }
}

void Session::onWait(journal::RegionId region, const CUpti_CallbackData& call, bool driver)
{
    // The runtime calls the driver, which waits in turn.
    thread_local int depth = 0;
    thread_local std::uint64_t began = 0;
    thread_local bool written = false;
    thread_local const auto tid = static_cast<std::uint32_t>(gettid());
    using journal::CudaWait;
    if (call.callbackSite == CUPTI_API_ENTER) {
        if (depth++ > 0)
            return;
        began = collector::now();
        written = collector::recordsBetween(began, began)
            && collector::appendLate(CudaWait{journal::headOf<CudaWait>(region), began, tid, call.correlationId});
    } else if (depth > 0 && --depth == 0) {
        // The driver's wait may be part of a runtime call that we left out, and then it has no record.
        if (!driver)
            m_lastWait.store(began, std::memory_order_relaxed);
        if (written)
            collector::appendLate(CudaWait{journal::headOf<CudaWait>(), collector::now(), tid, call.correlationId});
    }
}

void Session::onProfiler(bool on, std::uint32_t correlation)
{
    const auto isRecording = [] { return collector::recordsBetween(collector::now(), collector::now()); };
    const std::scoped_lock lock(m_writerMutex);
    if (!on && m_profilerStart != 0 && isRecording())
        m_writer.keepLaunches(m_profilerStart, correlation);
    if (!on || m_profilerStart == 0)
        m_profilerStart = on ? correlation : 0;
    collector::setProfiling(on);
}

void Session::nameStream(CUstream stream, const char* name) const
{
    if (std::uint32_t id = 0; m_cupti.cuptiGetStreamIdEx(nullptr, stream, 0, &id) == CUPTI_SUCCESS)
        nameGpuObject(journal::GpuObject::Stream, id, name);
}

} // namespace warpline::cuda
