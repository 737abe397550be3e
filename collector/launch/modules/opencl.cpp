#include "collector/launch/modules/modules.h"

namespace warpline::launch {

Interface openClInterface()
{
    return {.name = "opencl",
            .title = "OpenCL",
            .description = "OpenCL calls, kernels and copies",
            .library = "libwarpline-opencl.so",
            .injectedBy = "OPENCL_LAYERS",
            .separator = ':'};
}

} // namespace warpline::launch
