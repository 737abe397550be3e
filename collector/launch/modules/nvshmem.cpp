#include "collector/launch/modules/modules.h"

namespace warpline::launch {

Interface nvshmemInterface()
{
    return {.name = "nvshmem",
            .title = "NVSHMEM",
            .description = "NVSHMEM calls on the host",
            .library = "libwarpline-nvtx.so",
            .injectedBy = "NVTX_INJECTION64_PATH",
            .needs = "nvtx",
            .probe = probeCuda,
            .preset = {"NVSHMEM_NVTX", "all"}};
}

} // namespace warpline::launch
