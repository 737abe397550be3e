// Reads the counters that the user asked for, on each GPU that the program uses. What fails is noted and left out.
#pragma once

#include "collector/cuda/counters/kernel_profiler.h"
#include "collector/cuda/counters/pm_sampler.h"
#include "collector/cuda/counters/power_meter.h"

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

namespace warpline::cuda {

class GpuCounters {
public:
    /// CUPTI does not time a kernel that it replays. This is told when the last run of one began and ended.
    using KernelTimer = std::function<void(std::uint32_t correlation, std::uint64_t start, std::uint64_t end)>;

    /// Null if none were asked for. It enables the callbacks that it needs, and is never destroyed. It has `atExit`
    /// called before CUPTI's profiler is torn down, and that must call finish().
    static GpuCounters* start(const Cupti& cupti, CUpti_SubscriberHandle subscriber, KernelTimer timer,
                              void (*atExit)());

    bool replaysKernels() const { return !m_kernelNames.empty(); }

    void onCallback(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data);

    /// Now and then, on a thread of ours.
    void poll();
    void finish();

private:
    struct Device {
        int contexts = 0;
        std::unique_ptr<PmSampler> sampler;
        std::unique_ptr<PowerMeter> meter;
    };

    GpuCounters(const Cupti& cupti, KernelTimer timer, void (*atExit)());
    void onContextCreated(CUcontext context);
    void onContextEnding(CUcontext context);
    void onDriverCall(const CUpti_CallbackData& call);
    bool canReplay(const CUpti_CallbackData& launch) const;
    static void stopSampling(Device& device);

    const std::vector<std::string> m_sampledNames;
    const std::vector<std::string> m_kernelNames;
    const bool m_readsPower;
    const Profiler m_profiler;
    const KernelTimer m_timer;
    void (*const m_atExit)();

    std::mutex m_mutex;
    std::map<std::uint32_t, Device> m_devices;
    std::map<CUcontext, std::uint32_t> m_contexts;

    std::mutex m_launchMutex; ///< Held from the start of a profiled launch to its end.
    std::map<CUcontext, std::unique_ptr<KernelProfiler>> m_kernelProfilers;
    std::atomic<int> m_captures = 0;
};

} // namespace warpline::cuda
