#include "collector/cuda/counters/gpu_counters.h"

#include "collector/core/recorder.h"
#include "collector/cuda/api_calls.h"
#include "collector/journal/cuda_records.h"
#include "collector/journal/environment.h"

#include <unistd.h>

#include <cstdlib>
#include <utility>

namespace warpline::cuda {
namespace {

constexpr const char* sampledSubject = "GPU counters over time";
constexpr const char* kernelSubject = "The counters of kernels";

/// Returns whether `work` succeeded.
template <class Work>
bool noteFailureOf(const char* subject, Work work)
try {
    const collector::OwnWork own;
    work();
    return true;
} catch (const std::exception& error) {
    collector::note(journal::NoteKind::Unavailable, std::string(subject) + " were not recorded: " + error.what() + ".");
    return false;
}

bool isAskedFor(const char* variable)
{
    const char* value = std::getenv(variable);
    return value && *value;
}

bool launchesKernel(std::string_view call)
{
    return call.starts_with("cuLaunchKernel")
        || (call.starts_with("cuLaunchCooperativeKernel") && call.find("Multi") == call.npos);
}

int capturesBegunBy(std::string_view call)
{
    return call.starts_with("cuStreamBeginCapture") - call.starts_with("cuStreamEndCapture");
}

} // namespace

GpuCounters::GpuCounters(const Cupti& cupti, KernelTimer timer, void (*atExit)())
    : m_sampledNames(metricNamesIn(std::getenv(environment::gpuCounters), CUPTI_PROFILER_TYPE_PM_SAMPLING))
    , m_kernelNames(metricNamesIn(std::getenv(environment::kernelCounters), CUPTI_PROFILER_TYPE_RANGE_PROFILER))
    , m_readsPower(isAskedFor(environment::gpuPower))
    , m_profiler(cupti)
    , m_timer(std::move(timer))
    , m_atExit(atExit)
{
}

GpuCounters* GpuCounters::start(const Cupti& cupti, CUpti_SubscriberHandle subscriber, KernelTimer timer,
                                void (*atExit)())
{
    GpuCounters* counters = nullptr;
    if (!(isAskedFor(environment::gpuCounters) || isAskedFor(environment::kernelCounters)
          || isAskedFor(environment::gpuPower))
        || !noteFailureOf("GPU counters", [&] { counters = new GpuCounters(cupti, std::move(timer), atExit); }))
        return nullptr;
    for (const auto id : {CUPTI_CBID_RESOURCE_CONTEXT_CREATED, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING})
        cupti.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, id);
    for (CUpti_CallbackId id = 1; id < callLimit && !counters->m_kernelNames.empty(); ++id) {
        const char* name = nullptr;
        if (cupti.cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) == CUPTI_SUCCESS && name
            && (launchesKernel(name) || capturesBegunBy(name) != 0))
            cupti.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
    }
    return counters;
}

void GpuCounters::onCallback(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data)
{
    // CUPTI's own work may call back as well.
    thread_local bool inside = false;
    if (std::exchange(inside, true))
        return;
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API && !m_kernelNames.empty())
        onDriverCall(*static_cast<const CUpti_CallbackData*>(data));
    else if (domain == CUPTI_CB_DOMAIN_RESOURCE && id == CUPTI_CBID_RESOURCE_CONTEXT_CREATED)
        onContextCreated(static_cast<const CUpti_ResourceData*>(data)->context);
    else if (domain == CUPTI_CB_DOMAIN_RESOURCE && id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING)
        onContextEnding(static_cast<const CUpti_ResourceData*>(data)->context);
    inside = false;
}

void GpuCounters::onContextCreated(CUcontext context)
{
    std::uint32_t number = 0;
    if (!noteFailureOf("GPU counters", [&] { m_profiler.require(m_profiler.cuptiGetDeviceId(context, &number)); }))
        return;
    if (!m_kernelNames.empty()) {
        const std::scoped_lock lock(m_launchMutex);
        noteFailureOf(kernelSubject, [&] {
            auto profiler = std::make_unique<KernelProfiler>(m_profiler, context, number, m_kernelNames);
            m_kernelProfilers[context] = std::move(profiler);
        });
    }
    const std::scoped_lock lock(m_mutex);
    m_contexts[context] = number;
    Device& device = m_devices[number];
    if (device.contexts++ > 0)
        return;
    if (!m_sampledNames.empty())
        noteFailureOf(sampledSubject,
                      [&] { device.sampler = std::make_unique<PmSampler>(m_profiler, number, m_sampledNames); });
    if (m_readsPower && !device.meter) {
        noteFailureOf("GPU power, clocks and memory", [&] {
            device.meter = std::make_unique<PowerMeter>(number);
            device.meter->read();
        });
    }
    // Exit handlers run last to first, and the profiler registers its own as it goes.
    if (device.sampler)
        noteFailureOf(sampledSubject, [&] { device.sampler->drain(); });
    std::atexit(m_atExit);
}

void GpuCounters::onContextEnding(CUcontext context)
{
    {
        const std::scoped_lock lock(m_launchMutex);
        m_kernelProfilers.erase(context);
    }
    const std::scoped_lock lock(m_mutex);
    if (const auto known = m_contexts.extract(context); known && --m_devices[known.mapped()].contexts == 0)
        stopSampling(m_devices[known.mapped()]);
}

/// A launch that is captured does not run, and a kernel that talks to other GPUs would hang when it is run again.
bool GpuCounters::canReplay(const CUpti_CallbackData& launch) const
{
    const std::string_view kernel = launch.symbolName ? launch.symbolName : "";
    const auto has = [&](const char* part) { return kernel.find(part) != kernel.npos; };
    if (m_captures == 0 && !has("nccl") && !has("nvshmem") && !has("_on_stream_kernel"))
        return true;
    if (static std::atomic_flag told; !told.test_and_set())
        collector::note(journal::NoteKind::Unavailable, "Kernels of graphs, NCCL and NVSHMEM have no counters.");
    return false;
}

void GpuCounters::onDriverCall(const CUpti_CallbackData& call)
{
    thread_local KernelProfiler* running = nullptr;
    thread_local std::uint64_t began = 0;
    const bool entering = call.callbackSite == CUPTI_API_ENTER;
    if (!launchesKernel(call.functionName)) {
        const int begun = entering ? 0 : capturesBegunBy(call.functionName);
        if (begun > 0 ? *static_cast<const CUresult*>(call.functionReturnValue) == CUDA_SUCCESS : m_captures > 0)
            m_captures += begun;
        return;
    }
    if (const std::uint64_t now = collector::now();
        entering && collector::recordsBetween(now, now) && canReplay(call)) {
        std::unique_lock lock(m_launchMutex);
        const auto found = m_kernelProfilers.find(call.context);
        if (found == m_kernelProfilers.end())
            return;
        if (noteFailureOf(kernelSubject, [&] { found->second->begin(); })) {
            running = found->second.get();
            began = now;
            lock.release();
        } else {
            m_kernelProfilers.erase(found);
        }
    } else if (KernelProfiler* profiler = entering ? nullptr : std::exchange(running, nullptr)) {
        const std::scoped_lock lock(std::adopt_lock, m_launchMutex);
        if (!noteFailureOf(kernelSubject, [&] {
                const bool launched = *static_cast<const CUresult*>(call.functionReturnValue) == CUDA_SUCCESS;
                if (const auto run = profiler->end(call.correlationId, launched))
                    m_timer(call.correlationId, run->first, run->second);
            }))
            m_kernelProfilers.erase(call.context);
        // So that the analyses do not blame the program for it.
        static const auto replay = collector::defineRegion("Kernel replay", journal::RegionKind::Overhead);
        collector::appendLate(journal::CudaCall{journal::headOf<journal::CudaCall>(replay), began, collector::now(),
                                                static_cast<std::uint32_t>(gettid())});
    }
}

void GpuCounters::poll()
{
    const std::scoped_lock lock(m_mutex);
    for (auto& entry : m_devices) {
        Device& device = entry.second;
        if (device.meter)
            device.meter->read();
        if (collector::isOver(collector::now()))
            stopSampling(device);
        if (!device.sampler)
            continue;
        const bool first = !device.sampler->hasWritten();
        if (!noteFailureOf("Later GPU counters", [&] { device.sampler->drain(); }))
            device.sampler.reset();
        else if (first && device.sampler->hasWritten())
            std::atexit(m_atExit);
    }
}

void GpuCounters::stopSampling(Device& device)
{
    if (device.sampler)
        noteFailureOf("The last GPU counters", [&] { device.sampler->stop(); });
    device.sampler.reset();
}

void GpuCounters::finish()
{
    const std::scoped_lock lock(m_mutex);
    for (auto& entry : m_devices) {
        stopSampling(entry.second);
        entry.second.meter.reset();
    }
}

} // namespace warpline::cuda
