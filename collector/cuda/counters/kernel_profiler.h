// The counters of each kernel of one context, through CUPTI's range profiler. It runs a kernel alone, and as often as
// the counters need, restoring its memory in between.
#pragma once

#include "collector/cuda/counters/metrics.h"

namespace warpline::cuda {

/// Throws std::runtime_error, which says why.
class KernelProfiler {
public:
    /// `names` must outlive it.
    KernelProfiler(const Profiler& profiler, CUcontext context, std::uint32_t device,
                   const std::vector<std::string>& names);
    ~KernelProfiler();

    /// Around a launch.
    void begin();
    /// Returns the start and end of a run of the kernel's length, just before the profiler was done with it.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> end(std::uint32_t correlation, bool launched);

private:
    const Profiler& m_profiler;
    Metrics m_metrics;
    CUpti_RangeProfiler_Object* m_ranges = nullptr;
    std::vector<std::uint8_t> m_data;
    std::uint64_t m_began = 0;
};

} // namespace warpline::cuda
