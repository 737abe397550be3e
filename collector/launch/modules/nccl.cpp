#include "collector/launch/modules/modules.h"

namespace warpline::launch {

Interface ncclInterface()
{
    return {.name = "nccl",
            .title = "NCCL",
            .description = "NCCL collectives, sends and receives",
            .library = "libwarpline-nccl.so",
            .injectedBy = "NCCL_PROFILER_PLUGIN",
            .needs = "cuda"};
}

} // namespace warpline::launch
