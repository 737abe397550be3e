#include "collector/launch/modules/modules.h"
#include "collector/launch/system.h"

#include <dlfcn.h>

namespace warpline::launch {
namespace {

Availability probeOpenCl(const std::filesystem::path&)
{
    void* const loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
    Dl_info file{};
    if (!loader || !dladdr(dlsym(loader, "clGetPlatformIDs"), &file))
        return {false, "no OpenCL loader"};
    if (textOf(file.dli_fname).find("OPENCL_LAYERS") == std::string::npos)
        return {false, std::string(file.dli_fname) + " takes no layers"};
    return {true, "as a layer"};
}

} // namespace

Interface openClInterface()
{
    return {.name = "opencl",
            .title = "OpenCL",
            .description = "OpenCL calls, kernels and copies",
            .library = "libwarpline-opencl.so",
            .injectedBy = "OPENCL_LAYERS",
            .separator = ':',
            .probe = probeOpenCl};
}

} // namespace warpline::launch
