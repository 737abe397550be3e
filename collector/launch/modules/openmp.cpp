#include "collector/launch/modules/modules.h"

namespace warpline::launch {

Interface openMpInterface()
{
    return {.name = "openmp",
            .title = "OpenMP",
            .description = "OpenMP regions, loops, tasks, barriers and locks",
            .library = "libwarpline-openmp.so",
            .injectedBy = preloadVariable};
}

} // namespace warpline::launch
