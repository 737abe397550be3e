// Answers `warpline record`, as journal/counter_queries.h says.
#include "collector/cuda/counters/metrics.h"
#include "collector/journal/counter_queries.h"

#include <dlfcn.h>

#include <cstdio>
#include <stdexcept>

namespace warpline::cuda {
namespace {

/// Each metric has many forms. This gives the usual one.
void listMetrics(const Profiler& profiler, CUpti_ProfilerType type, int file)
{
    void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
    const auto start = reinterpret_cast<decltype(&cuInit)>(driver ? dlsym(driver, "cuInit") : nullptr);
    if (!start || start(0) != CUDA_SUCCESS)
        throw std::runtime_error("the driver does not start");
    const Metrics metrics(profiler, type, profiler.chipOf(0));
    for (const auto& [kind, suffix] :
         {std::pair(CUPTI_METRIC_TYPE_COUNTER, ".sum"), std::pair(CUPTI_METRIC_TYPE_RATIO, ".pct"),
          std::pair(CUPTI_METRIC_TYPE_THROUGHPUT, ".avg.pct_of_peak_sustained_elapsed")}) {
        for (const char* base : metrics.baseNames(kind)) {
            const std::string name = base + std::string(suffix);
            if (const auto properties = metrics.propertiesOf(name.c_str()))
                dprintf(file, "%s\t%s\n", name.c_str(), properties->pDescription ? properties->pDescription : "");
        }
    }
}

/// The GPU may be another host's, so a name is unknown only if no kind of GPU has it.
void findUnknownMetrics(const Profiler& profiler, CUpti_ProfilerType type, const char* list, int file)
{
    std::vector<std::string> names = counterNamesIn(list);
    std::erase(names, "default");
    const auto chips = profiler.call(profiler.cuptiProfilerHostGetSupportedChips,
                                     WARPLINE_PARAMETERS(CUpti_Profiler_Host_GetSupportedChips_Params));
    bool asked = false;
    for (std::size_t i = 0; i < chips.numChips && !names.empty(); ++i) {
        try {
            const Metrics metrics(profiler, type, chips.ppChipNames[i]);
            std::erase_if(names,
                          [&](const std::string& name) { return metrics.propertiesOf(name.c_str()).has_value(); });
            asked = true;
        } catch (const std::runtime_error&) { // This kind has no such profiler.
        }
    }
    for (const std::string& name : asked ? names : std::vector<std::string>())
        dprintf(file, "%s\n", name.c_str());
}

} // namespace

extern "C" [[gnu::visibility("default")]] void warplineQueryCounters(const char* interface, const char* names, int file)
try {
    dlopen("libcuda.so.1", RTLD_LAZY); // Its version decides which CUPTI is used.
    const Cupti cupti;
    const Profiler profiler(cupti);
    const auto type = std::string_view(interface) == "gpu-counters" ? CUPTI_PROFILER_TYPE_PM_SAMPLING
                                                                    : CUPTI_PROFILER_TYPE_RANGE_PROFILER;
    names ? findUnknownMetrics(profiler, type, names, file) : listMetrics(profiler, type, file);
} catch (const std::exception& error) {
    dprintf(file, "\t%s\n", error.what());
}

} // namespace warpline::cuda
