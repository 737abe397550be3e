#include "collector/launch/counters.h"
#include "collector/launch/modules/modules.h"

namespace warpline::launch {
namespace {

Availability probePapi(const std::filesystem::path& libraries)
{
    const CounterAnswer offered = queryCounters(papiInterface(), libraries, {"PAPI_TOT_INS"});
    return offered.obstacle.empty() ? Availability{true, "see --list-counters"} : Availability{false, offered.obstacle};
}

} // namespace

Interface papiInterface()
{
    return {.name = "papi",
            .title = "PAPI",
            .description = "Counters of host threads",
            .library = "libwarpline-papi.so",
            .injectedBy = preloadVariable,
            .probe = probePapi,
            .option = "--counters",
            .isAskedFor = [](const Settings& settings) { return !settings.counters.empty(); },
            .counters = &Settings::counters};
}

} // namespace warpline::launch
