#include "collector/cuda/counters/pm_sampler.h"

#include "collector/core/recorder.h"
#include "collector/journal/cuda_records.h"

#include <bit>
#include <cmath>
#include <stdexcept>

namespace warpline::cuda {
namespace {

constexpr std::uint64_t samplePeriodNs = 500'000;
constexpr std::uint32_t samplesAtOnce = 2048;
constexpr std::size_t sampleBufferBytes = 64 << 20;

} // namespace

PmSampler::PmSampler(const Profiler& profiler, std::uint32_t device, const std::vector<std::string>& names)
    : m_profiler(profiler)
    , m_device(device)
    , m_metrics(profiler, CUPTI_PROFILER_TYPE_PM_SAMPLING, profiler.chipOf(device))
{
    m_metrics.choose(names, "");
    if (m_metrics.passes > 1)
        throw std::runtime_error("the GPU cannot sample all of these at once. Choose fewer, or use --kernel-counters");
    m_sampler
        = profiler.call(profiler.cuptiPmSamplingEnable, WARPLINE_PARAMETERS(CUpti_PmSampling_Enable_Params, device))
              .pPmSamplingObject;
    try {
        configure();
    } catch (...) {
        auto parameters = WARPLINE_PARAMETERS(CUpti_PmSampling_Disable_Params, m_sampler);
        profiler.cuptiPmSamplingDisable(&parameters);
        throw;
    }
}

PmSampler::~PmSampler()
{
    auto parameters = WARPLINE_PARAMETERS(CUpti_PmSampling_Disable_Params, m_sampler);
    m_profiler.cuptiPmSamplingDisable(&parameters);
}

void PmSampler::configure()
{
    const Profiler& api = m_profiler;
    auto settings = WARPLINE_PARAMETERS(CUpti_PmSampling_SetConfig_Params, m_sampler, m_metrics.configuration.size(),
                                        m_metrics.configuration.data(), sampleBufferBytes, samplePeriodNs,
                                        CUPTI_PM_SAMPLING_TRIGGER_MODE_GPU_TIME_INTERVAL);
    // Turing and GA100 can count the period only in cycles, which last about a nanosecond.
    if (api.cuptiPmSamplingSetConfig(&settings) != CUPTI_SUCCESS) {
        settings.triggerMode = CUPTI_PM_SAMPLING_TRIGGER_MODE_GPU_SYSCLK_INTERVAL;
        api.call(api.cuptiPmSamplingSetConfig, settings);
    }
    m_data.resize(api.call(api.cuptiPmSamplingGetCounterDataSize,
                           WARPLINE_PARAMETERS(CUpti_PmSampling_GetCounterDataSize_Params, m_sampler,
                                               m_metrics.chosen.data(), m_metrics.chosen.size(), samplesAtOnce))
                      .counterDataSize);
    clearData();
    m_started = collector::now();
    api.call(api.cuptiPmSamplingStart, WARPLINE_PARAMETERS(CUpti_PmSampling_Start_Params, m_sampler));
}

void PmSampler::clearData()
{
    m_profiler.call(m_profiler.cuptiPmSamplingCounterDataImageInitialize,
                    WARPLINE_PARAMETERS(CUpti_PmSampling_CounterDataImage_Initialize_Params, m_sampler, m_data.size(),
                                        m_data.data()));
}

void PmSampler::drain()
{
    const Profiler& api = m_profiler;
    for (bool more = true; more;) {
        const auto decoded = api.call(
            api.cuptiPmSamplingDecodeData,
            WARPLINE_PARAMETERS(CUpti_PmSampling_DecodeData_Params, m_sampler, m_data.data(), m_data.size()));
        const std::size_t count
            = api.call(api.cuptiPmSamplingGetCounterDataInfo,
                       WARPLINE_PARAMETERS(CUpti_PmSampling_GetCounterDataInfo_Params, m_data.data(), m_data.size()))
                  .numCompletedSamples;
        for (std::size_t sample = 0; sample < count; ++sample)
            write(sample);
        clearData();
        more = count > 0 && decoded.decodeStopReason == CUPTI_PM_SAMPLING_DECODE_STOP_REASON_COUNTER_DATA_FULL;
    }
}

void PmSampler::stop()
{
    m_profiler.call(m_profiler.cuptiPmSamplingStop, WARPLINE_PARAMETERS(CUpti_PmSampling_Stop_Params, m_sampler));
    drain();
}

void PmSampler::write(std::size_t sample)
{
    const auto times = m_profiler.call(m_profiler.cuptiPmSamplingCounterDataGetSampleInfo,
                                       WARPLINE_PARAMETERS(CUpti_PmSampling_CounterData_GetSampleInfo_Params, m_sampler,
                                                           m_data.data(), m_data.size(), sample));
    const std::uint64_t start = times.startTimestamp;
    const std::uint64_t end = times.endTimestamp;
    // The first sample reaches back to whenever the counters were last cleared.
    if (start < m_started || end <= start || end > collector::now() + samplePeriodNs
        || !collector::recordsBetween(start, end))
        return;
    const std::vector<double> values = m_metrics.evaluate(m_data, sample);
    const auto append = [&](journal::TextId counter, std::uint64_t time, double value) {
        collector::appendLate(journal::GpuReading{journal::headOf<journal::GpuReading>(counter), time,
                                                  std::bit_cast<std::uint64_t>(value), m_device, 0});
    };
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (start > m_lastEnd + samplePeriodNs / 2)
            append(m_metrics.counters[i], start, NAN);
        append(m_metrics.counters[i], end, values[i]);
    }
    m_lastEnd = end;
}

} // namespace warpline::cuda
