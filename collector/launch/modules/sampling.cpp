#include "collector/launch/modules/modules.h"

namespace warpline::launch {

Interface samplingInterface()
{
    return {.name = "sampling",
            .title = "Sampling",
            .description = "Call paths of host threads and launches",
            .library = "libwarpline-sampling.so",
            .injectedBy = preloadVariable,
            .option = "--sample",
            .isAskedFor = [](const Settings& settings) { return settings.sampleRate != 0; }};
}

} // namespace warpline::launch
