#include "collector/launch/modules/modules.h"

namespace warpline::launch {

Interface gpuCountersInterface()
{
    return {.name = "gpu-counters",
            .title = "GPU counters",
            .description = "GPU counters over time",
            .library = "libwarpline-cuda.so",
            .injectedBy = "CUDA_INJECTION64_PATH",
            .needs = "cuda",
            .option = "--gpu-counters",
            .isAskedFor = [](const Settings& settings) { return !settings.gpuCounters.empty(); }};
}

Interface kernelCountersInterface()
{
    return {.name = "kernel-counters",
            .title = "Kernel counters",
            .description = "GPU counters of each kernel",
            .library = "libwarpline-cuda.so",
            .injectedBy = "CUDA_INJECTION64_PATH",
            .needs = "cuda",
            .option = "--kernel-counters",
            .isAskedFor = [](const Settings& settings) { return !settings.kernelCounters.empty(); }};
}

Interface gpuPowerInterface()
{
    return {.name = "gpu-power",
            .title = "GPU power",
            .description = "GPU power, clocks and memory",
            .library = "libwarpline-cuda.so",
            .injectedBy = "CUDA_INJECTION64_PATH",
            .needs = "cuda",
            .option = "--gpu-power",
            .isAskedFor = [](const Settings& settings) { return settings.gpuPower; }};
}

} // namespace warpline::launch
