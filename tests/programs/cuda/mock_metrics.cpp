// The profiling calls of the stand-in for libcupti. A metric is known if its name has "__". Each sample, and each
// kernel, moves 1000 of a ".sum" and has 50 of any other.
#include "tests/programs/cuda/mock_cupti.h"

#include <cupti_pmsampling.h>
#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>

namespace {

constexpr std::uint64_t period = 1'000'000;
constexpr std::size_t samples = 4;
std::uint64_t started = 0;
bool stopped = false;

CUptiResult enable()
{
    return std::getenv("MOCK_CUPTI_IS_RESTRICTED") ? CUPTI_ERROR_INSUFFICIENT_PRIVILEGES : CUPTI_SUCCESS;
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define MOCK(function, Parameters, ...)                                                                                \
    CUptiResult cupti##function([[maybe_unused]] CUpti_##Parameters##_Params* p)                                       \
    {                                                                                                                  \
        __VA_ARGS__;                                                                                                   \
        return CUPTI_SUCCESS;                                                                                          \
    }

// clang-format off
CUptiResult cuptiGetDeviceId(CUcontext, std::uint32_t* device) { *device = 0; return CUPTI_SUCCESS; }
MOCK(ProfilerInitialize, Profiler_Initialize)
MOCK(DeviceGetChipName, Device_GetChipName, p->pChipName = "chip")
MOCK(ProfilerHostInitialize, Profiler_Host_Initialize)
MOCK(ProfilerHostDeinitialize, Profiler_Host_Deinitialize)
MOCK(ProfilerHostGetSupportedChips, Profiler_Host_GetSupportedChips,
     static const char* const chip = "chip"; p->numChips = 1; p->ppChipNames = &chip)
MOCK(ProfilerHostGetBaseMetrics, Profiler_Host_GetBaseMetrics)
MOCK(ProfilerHostGetMetricProperties, Profiler_Host_GetMetricProperties, const std::string_view name = p->pMetricName;
     if (name.find("__") == name.npos) return CUPTI_ERROR_INVALID_METRIC_NAME;
     p->pDimUnit = name.ends_with(".sum") ? "byte" : "percent")
MOCK(ProfilerHostConfigAddMetrics, Profiler_Host_ConfigAddMetrics)
MOCK(ProfilerHostGetConfigImageSize, Profiler_Host_GetConfigImageSize)
MOCK(ProfilerHostGetConfigImage, Profiler_Host_GetConfigImage)
MOCK(ProfilerHostGetNumOfPasses, Profiler_Host_GetNumOfPasses, p->numOfPasses = 1)
MOCK(ProfilerHostEvaluateToGpuValues, Profiler_Host_EvaluateToGpuValues,
     for (std::size_t i = 0; i < p->numMetrics; ++i)
         p->pMetricValues[i] = std::string_view(p->ppMetricNames[i]).ends_with(".sum") ? 1000 : 50)
MOCK(PmSamplingEnable, PmSampling_Enable, return enable())
MOCK(PmSamplingDisable, PmSampling_Disable)
MOCK(PmSamplingSetConfig, PmSampling_SetConfig)
MOCK(PmSamplingStart, PmSampling_Start, started = mock::now())
MOCK(PmSamplingStop, PmSampling_Stop, stopped = true)
MOCK(PmSamplingDecodeData, PmSampling_DecodeData)
MOCK(PmSamplingGetCounterDataSize, PmSampling_GetCounterDataSize)
MOCK(PmSamplingCounterDataImageInitialize, PmSampling_CounterDataImage_Initialize)
MOCK(PmSamplingGetCounterDataInfo, PmSampling_GetCounterDataInfo, p->numCompletedSamples = stopped ? samples : 0)
MOCK(PmSamplingCounterDataGetSampleInfo, PmSampling_CounterData_GetSampleInfo,
     p->startTimestamp = started + p->sampleIndex * period; p->endTimestamp = p->startTimestamp + period)
MOCK(RangeProfilerEnable, RangeProfiler_Enable, return enable())
MOCK(RangeProfilerDisable, RangeProfiler_Disable)
MOCK(RangeProfilerSetConfig, RangeProfiler_SetConfig)
MOCK(RangeProfilerStart, RangeProfiler_Start)
MOCK(RangeProfilerStop, RangeProfiler_Stop, usleep(100))
MOCK(RangeProfilerDecodeData, RangeProfiler_DecodeData)
MOCK(RangeProfilerGetCounterDataSize, RangeProfiler_GetCounterDataSize)
MOCK(RangeProfilerCounterDataImageInitialize, RangeProfiler_CounterDataImage_Initialize)
MOCK(RangeProfilerGetCounterDataInfo, RangeProfiler_GetCounterDataInfo, p->numTotalRanges = std::getenv("MOCK_CUPTI_MISSES_KERNELS") ? 0 : 1)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
