#include "collector/launch/modules/modules.h"

namespace warpline::launch {

Interface papiInterface()
{
    return {.name = "papi",
            .title = "PAPI",
            .description = "Counters of host threads",
            .library = "libwarpline-papi.so",
            .injectedBy = preloadVariable,
            .option = "--counters",
            .isAskedFor = [](const Settings& settings) { return !settings.counters.empty(); }};
}

} // namespace warpline::launch
