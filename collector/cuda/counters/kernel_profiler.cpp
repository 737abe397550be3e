#include "collector/cuda/counters/kernel_profiler.h"

#include "collector/core/recorder.h"
#include "collector/journal/cuda_records.h"
#include "model/trace/kernel_counters.h"

#include <bit>

namespace warpline::cuda {

KernelProfiler::KernelProfiler(const Profiler& profiler, CUcontext context, std::uint32_t device,
                               const std::vector<std::string>& names)
    : m_profiler(profiler)
    , m_metrics(profiler, CUPTI_PROFILER_TYPE_RANGE_PROFILER, profiler.chipOf(device))
{
    m_metrics.choose(names, kernelCounterSuffix, "gpu__time_duration.sum");
    m_ranges
        = profiler
              .call(profiler.cuptiRangeProfilerEnable, WARPLINE_PARAMETERS(CUpti_RangeProfiler_Enable_Params, context))
              .pRangeProfilerObject;
}

KernelProfiler::~KernelProfiler()
{
    auto parameters = WARPLINE_PARAMETERS(CUpti_RangeProfiler_Disable_Params, m_ranges);
    m_profiler.cuptiRangeProfilerDisable(&parameters);
}

void KernelProfiler::begin()
{
    const Profiler& api = m_profiler;
    if (m_data.empty()) {
        m_data.resize(api.call(api.cuptiRangeProfilerGetCounterDataSize,
                               WARPLINE_PARAMETERS(CUpti_RangeProfiler_GetCounterDataSize_Params, m_ranges,
                                                   m_metrics.chosen.data(), m_metrics.chosen.size(), 1, 1))
                          .counterDataSize);
    }
    api.call(api.cuptiRangeProfilerCounterDataImageInitialize,
             WARPLINE_PARAMETERS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params, m_ranges, m_data.size(),
                                 m_data.data()));
    api.call(api.cuptiRangeProfilerSetConfig,
             WARPLINE_PARAMETERS(CUpti_RangeProfiler_SetConfig_Params, m_ranges, m_metrics.configuration.size(),
                                 m_metrics.configuration.data(), m_data.size(), m_data.data(), CUPTI_AutoRange,
                                 CUPTI_KernelReplay, 1, 1, 1, 0, 1));
    m_began = collector::now();
    api.call(api.cuptiRangeProfilerStart, WARPLINE_PARAMETERS(CUpti_RangeProfiler_Start_Params, m_ranges));
}

std::optional<std::pair<std::uint64_t, std::uint64_t>> KernelProfiler::end(std::uint32_t correlation, bool launched)
{
    const Profiler& api = m_profiler;
    api.call(api.cuptiRangeProfilerStop, WARPLINE_PARAMETERS(CUpti_RangeProfiler_Stop_Params, m_ranges));
    const std::uint64_t done = collector::now();
    api.call(api.cuptiRangeProfilerDecodeData, WARPLINE_PARAMETERS(CUpti_RangeProfiler_DecodeData_Params, m_ranges));
    const auto found
        = api.call(api.cuptiRangeProfilerGetCounterDataInfo,
                   WARPLINE_PARAMETERS(CUpti_RangeProfiler_GetCounterDataInfo_Params, m_data.data(), m_data.size()));
    if (found.numTotalRanges == 0) {
        if (static std::atomic_flag told; launched && !told.test_and_set()) {
            collector::note(journal::NoteKind::Unavailable,
                            std::string("Kernels have no counters where CUPTI gave none.")
                                + (api.cupti.version < cupti13 ? " Use the CUPTI of CUDA 13." : ""));
        }
        return std::nullopt;
    }
    const std::vector<double> values = m_metrics.evaluate(m_data, 0);
    for (std::size_t i = 0; i < m_metrics.counters.size(); ++i) {
        collector::appendLate(journal::KernelReading{journal::headOf<journal::KernelReading>(m_metrics.counters[i]),
                                                     std::bit_cast<std::uint64_t>(values[i]), correlation, 0});
    }
    const double nanoseconds = values.back();
    if (!(nanoseconds > 0 && nanoseconds <= static_cast<double>(done - m_began)))
        return std::nullopt;
    return std::pair(done - static_cast<std::uint64_t>(nanoseconds), done);
}

} // namespace warpline::cuda
