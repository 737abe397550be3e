#include "collector/launch/modules/modules.h"
#include "collector/launch/system.h"

#include <dlfcn.h>
#include <unistd.h>

namespace warpline::launch {
namespace {

Availability probeCounterRights(const std::filesystem::path&)
{
    if (geteuid() != 0 && textOf("/proc/driver/nvidia/params").find("RmProfilingAdminOnly: 1") != std::string::npos)
        return {false, "only for administrators; see NVreg_RestrictProfilingToAdminUsers"};
    return {true, "through CUPTI"};
}

Availability probeNvml(const std::filesystem::path&)
{
    return dlopen("libnvidia-ml.so.1", RTLD_LAZY) ? Availability{true, "through NVML"} : Availability{false, "no NVML"};
}

} // namespace

Interface gpuCountersInterface()
{
    return {.name = "gpu-counters",
            .title = "GPU counters",
            .description = "GPU counters over time",
            .library = "libwarpline-cuda.so",
            .injectedBy = "CUDA_INJECTION64_PATH",
            .needs = "cuda",
            .probe = probeCounterRights,
            .option = "--gpu-counters",
            .isAskedFor = [](const Settings& settings) { return !settings.gpuCounters.empty(); },
            .counters = &Settings::gpuCounters};
}

Interface kernelCountersInterface()
{
    return {.name = "kernel-counters",
            .title = "Kernel counters",
            .description = "GPU counters of each kernel",
            .library = "libwarpline-cuda.so",
            .injectedBy = "CUDA_INJECTION64_PATH",
            .needs = "cuda",
            .probe = probeCounterRights,
            .option = "--kernel-counters",
            .isAskedFor = [](const Settings& settings) { return !settings.kernelCounters.empty(); },
            .counters = &Settings::kernelCounters};
}

Interface gpuPowerInterface()
{
    return {.name = "gpu-power",
            .title = "GPU power",
            .description = "GPU power, clocks and memory",
            .library = "libwarpline-cuda.so",
            .injectedBy = "CUDA_INJECTION64_PATH",
            .needs = "cuda",
            .probe = probeNvml,
            .option = "--gpu-power",
            .isAskedFor = [](const Settings& settings) { return settings.gpuPower; }};
}

} // namespace warpline::launch
