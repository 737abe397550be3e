#include "collector/cuda/counters/metrics.h"

#include "collector/core/recorder.h"
#include "collector/journal/counter_queries.h"

#include <stdexcept>

namespace warpline::cuda {
namespace {

/// These fit into one pass on every GPU that has them.
constexpr const char* usualSampledMetrics = "dram__bytes_read.sum,dram__bytes_write.sum,"
                                            "sm__cycles_active.avg.pct_of_peak_sustained_elapsed,"
                                            "sm__inst_executed_realtime.avg.pct_of_peak_sustained_elapsed,"
                                            "sm__pipe_tensor_cycles_active_realtime.avg.pct_of_peak_sustained_elapsed";

constexpr const char* usualKernelMetrics = "dram__bytes_read.sum,dram__bytes_write.sum,"
                                           "dram__throughput.avg.pct_of_peak_sustained_elapsed,"
                                           "sm__throughput.avg.pct_of_peak_sustained_elapsed";

std::string unitInWords(std::string_view unit)
{
    return std::string(unit == "byte" ? "bytes" : unit == "byte/second" ? "bytes/s" : unit == "percent" ? "%" : unit);
}

} // namespace

Profiler::Profiler(const Cupti& library)
    : cupti(library)
{
#define WARPLINE_PROFILER_FIND(name) name = reinterpret_cast<decltype(name)>(cupti.find(#name));
    WARPLINE_PROFILER_FUNCTIONS(WARPLINE_PROFILER_FIND)
#undef WARPLINE_PROFILER_FIND
}

void Profiler::require(CUptiResult result) const
{
    if (result == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES) {
        throw std::runtime_error("the driver lets only administrators read them. Load it with "
                                 "NVreg_RestrictProfilingToAdminUsers=0");
    }
    if (result == CUPTI_ERROR_HARDWARE_BUSY)
        throw std::runtime_error("another process, or a monitor such as DCGM, is reading that GPU's counters");
    if (result != CUPTI_SUCCESS)
        throw std::runtime_error("CUPTI reports " + cupti.describe(result));
}

const char* Profiler::chipOf(std::uint32_t device) const
{
    call(cuptiProfilerInitialize, WARPLINE_PARAMETERS(CUpti_Profiler_Initialize_Params));
    return call(cuptiDeviceGetChipName, WARPLINE_PARAMETERS(CUpti_Device_GetChipName_Params, device)).pChipName;
}

Metrics::Metrics(const Profiler& profiler, CUpti_ProfilerType type, const char* chip)
    : m_profiler(profiler)
    , m_host(profiler
                 .call(profiler.cuptiProfilerHostInitialize,
                       WARPLINE_PARAMETERS(CUpti_Profiler_Host_Initialize_Params, type, chip))
                 .pHostObject)
{
}

Metrics::~Metrics()
{
    auto parameters = WARPLINE_PARAMETERS(CUpti_Profiler_Host_Deinitialize_Params, m_host);
    m_profiler.cuptiProfilerHostDeinitialize(&parameters);
}

std::optional<CUpti_Profiler_Host_GetMetricProperties_Params> Metrics::propertiesOf(const char* name) const
{
    auto parameters = WARPLINE_PARAMETERS(CUpti_Profiler_Host_GetMetricProperties_Params, m_host, name);
    return m_profiler.cuptiProfilerHostGetMetricProperties(&parameters) == CUPTI_SUCCESS ? std::optional(parameters)
                                                                                         : std::nullopt;
}

std::span<const char*> Metrics::baseNames(CUpti_MetricType type) const
{
    const auto found = m_profiler.call(m_profiler.cuptiProfilerHostGetBaseMetrics,
                                       WARPLINE_PARAMETERS(CUpti_Profiler_Host_GetBaseMetrics_Params, m_host, type));
    return {found.ppMetricNames, found.numMetrics};
}

void Metrics::choose(const std::vector<std::string>& names, const char* suffix, const char* helper)
{
    for (const std::string& name : names) {
        const auto properties = propertiesOf(name.c_str());
        if (!properties) {
            collector::note(journal::NoteKind::Unavailable,
                            "The counter " + name + " was not recorded: this GPU does not offer it.");
            continue;
        }
        const auto kind = name.ends_with(".sum") ? journal::CounterKind::Increase : journal::CounterKind::Mean;
        chosen.push_back(name.c_str());
        counters.push_back(collector::defineCounter(
            name + suffix, unitInWords(properties->pDimUnit ? properties->pDimUnit : ""), kind));
    }
    if (chosen.empty())
        throw std::runtime_error("this GPU offers none of them");
    if (helper)
        chosen.push_back(helper);
    // All at once: each call gets passes of its own.
    const Profiler& api = m_profiler;
    api.call(api.cuptiProfilerHostConfigAddMetrics,
             WARPLINE_PARAMETERS(CUpti_Profiler_Host_ConfigAddMetrics_Params, m_host, chosen.data(), chosen.size()));
    configuration.resize(api.call(api.cuptiProfilerHostGetConfigImageSize,
                                  WARPLINE_PARAMETERS(CUpti_Profiler_Host_GetConfigImageSize_Params, m_host))
                             .configImageSize);
    api.call(api.cuptiProfilerHostGetConfigImage,
             WARPLINE_PARAMETERS(CUpti_Profiler_Host_GetConfigImage_Params, m_host, configuration.size(),
                                 configuration.data()));
    passes = api.call(api.cuptiProfilerHostGetNumOfPasses,
                      WARPLINE_PARAMETERS(CUpti_Profiler_Host_GetNumOfPasses_Params, configuration.size(),
                                          configuration.data()))
                 .numOfPasses;
}

std::vector<double> Metrics::evaluate(const std::vector<std::uint8_t>& data, std::size_t range)
{
    std::vector<double> values(chosen.size());
    m_profiler.call(m_profiler.cuptiProfilerHostEvaluateToGpuValues,
                    WARPLINE_PARAMETERS(CUpti_Profiler_Host_EvaluateToGpuValues_Params, m_host, data.data(),
                                        data.size(), range, chosen.data(), chosen.size(), values.data()));
    return values;
}

std::vector<std::string> metricNamesIn(const char* list, CUpti_ProfilerType type)
{
    const char* const usual = type == CUPTI_PROFILER_TYPE_PM_SAMPLING ? usualSampledMetrics : usualKernelMetrics;
    std::string written;
    for (const std::string& name : counterNamesIn(list))
        written += (name == "default" ? usual : name) + ',';
    return counterNamesIn(written.c_str());
}

} // namespace warpline::cuda
