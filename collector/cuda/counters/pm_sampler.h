// One GPU's counters over time, through CUPTI's PM sampling. It neither slows nor serialises kernels.
#pragma once

#include "collector/cuda/counters/metrics.h"

namespace warpline::cuda {

/// Throws std::runtime_error, which says why.
class PmSampler {
public:
    /// `names` must outlive it.
    PmSampler(const Profiler& profiler, std::uint32_t device, const std::vector<std::string>& names);
    ~PmSampler();

    /// Writes the samples that the GPU holds.
    void drain();
    bool hasWritten() const { return m_lastEnd != 0; }
    void stop();

private:
    void configure();
    void clearData();
    void write(std::size_t sample);

    const Profiler& m_profiler;
    const std::uint32_t m_device;
    Metrics m_metrics;
    CUpti_PmSampling_Object* m_sampler = nullptr;
    std::vector<std::uint8_t> m_data;
    std::uint64_t m_started = 0;
    std::uint64_t m_lastEnd = 0;
};

} // namespace warpline::cuda
