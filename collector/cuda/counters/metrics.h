// CUPTI's profiling calls, and a choice of its metrics for one kind of GPU.
#pragma once

#include "collector/cuda/cupti_library.h"
#include "collector/journal/module_records.h"

#include <cupti_pmsampling.h>
#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

#include <optional>
#include <span>
#include <vector>

// clang-format off
#define WARPLINE_PROFILER_FUNCTIONS(X) \
    X(cuptiGetDeviceId) X(cuptiProfilerInitialize) X(cuptiDeviceGetChipName) X(cuptiProfilerHostInitialize) \
    X(cuptiProfilerHostDeinitialize) X(cuptiProfilerHostGetSupportedChips) X(cuptiProfilerHostGetBaseMetrics) \
    X(cuptiProfilerHostGetMetricProperties) X(cuptiProfilerHostConfigAddMetrics) \
    X(cuptiProfilerHostGetConfigImageSize) X(cuptiProfilerHostGetConfigImage) X(cuptiProfilerHostGetNumOfPasses) \
    X(cuptiProfilerHostEvaluateToGpuValues) X(cuptiPmSamplingEnable) X(cuptiPmSamplingDisable) \
    X(cuptiPmSamplingSetConfig) X(cuptiPmSamplingStart) X(cuptiPmSamplingStop) X(cuptiPmSamplingDecodeData) \
    X(cuptiPmSamplingGetCounterDataSize) X(cuptiPmSamplingCounterDataImageInitialize) \
    X(cuptiPmSamplingGetCounterDataInfo) X(cuptiPmSamplingCounterDataGetSampleInfo) X(cuptiRangeProfilerEnable) \
    X(cuptiRangeProfilerDisable) X(cuptiRangeProfilerSetConfig) X(cuptiRangeProfilerStart) X(cuptiRangeProfilerStop) \
    X(cuptiRangeProfilerDecodeData) X(cuptiRangeProfilerGetCounterDataSize) \
    X(cuptiRangeProfilerCounterDataImageInitialize) X(cuptiRangeProfilerGetCounterDataInfo)
// clang-format on

/// The parameters of a call: its size, the reserved pointer, and then the fields given.
#define WARPLINE_PARAMETERS(Type, ...)                                                                                 \
    Type                                                                                                               \
    {                                                                                                                  \
        Type##_STRUCT_SIZE, nullptr __VA_OPT__(, ) __VA_ARGS__                                                         \
    }

namespace warpline::cuda {

/// All of this throws std::runtime_error, which says why counters cannot be read.
struct Profiler {
    explicit Profiler(const Cupti& library);

    /// Returns the parameters, with what the call has put into them.
    template <class Parameters>
    Parameters call(CUptiResult (*function)(Parameters*), Parameters parameters) const
    {
        require(function(&parameters));
        return parameters;
    }

    void require(CUptiResult result) const;

    /// Needs a driver that has started.
    const char* chipOf(std::uint32_t device) const;

    const Cupti& cupti;
    WARPLINE_PROFILER_FUNCTIONS(WARPLINE_CUPTI_MEMBER)
};

class Metrics {
public:
    Metrics(const Profiler& profiler, CUpti_ProfilerType type, const char* chip);
    ~Metrics();
    Metrics(const Metrics&) = delete;
    Metrics& operator=(const Metrics&) = delete;

    /// Nothing if this kind of GPU has no such metric.
    std::optional<CUpti_Profiler_Host_GetMetricProperties_Params> propertiesOf(const char* name) const;
    std::span<const char*> baseNames(CUpti_MetricType type) const;

    /// Chooses those of `names` that exist, and notes the others. `suffix` follows each name in the trace. A `helper`
    /// is measured as the last of them, and is no counter.
    void choose(const std::vector<std::string>& names, const char* suffix, const char* helper = nullptr);

    /// Their values in one range or sample of `data`, in the order of `chosen`.
    std::vector<double> evaluate(const std::vector<std::uint8_t>& data, std::size_t range);

    std::vector<const char*> chosen;
    std::vector<journal::TextId> counters;
    std::vector<std::uint8_t> configuration;
    std::size_t passes = 0;

private:
    const Profiler& m_profiler;
    CUpti_Profiler_Host_Object* m_host;
};

/// The names in a list of journal/environment.h, with "default" written out.
std::vector<std::string> metricNamesIn(const char* list, CUpti_ProfilerType type);

} // namespace warpline::cuda
