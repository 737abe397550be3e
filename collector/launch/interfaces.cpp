#include "collector/launch/interfaces.h"

#include "model/report/units.h"
#include "model/trace/errors.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fnmatch.h>

#include <array>
#include <vector>

namespace warpline::launch {
namespace {

/// Looks at device files instead of calling cuInit, which can take seconds.
Availability probeCuda(const std::filesystem::path&)
{
    void* driver = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!driver)
        return {false, "no NVIDIA driver"};
    int version = 0;
    if (const auto getVersion = reinterpret_cast<int (*)(int*)>(dlsym(driver, "cuDriverGetVersion")))
        getVersion(&version);

    std::uint64_t gpus = 0;
    std::error_code unreadable;
    for (const auto& device : std::filesystem::directory_iterator("/dev", unreadable))
        gpus += fnmatch("/dev/nvidia[0-9]*", device.path().c_str(), 0) == 0 || device.path() == "/dev/dxg"; // WSL
    if (gpus == 0)
        return {false, "no GPU"};
    return {true,
            fmt::format("{}, driver for CUDA {}.{}", formatCount(gpus, "GPU"), version / 1000, version % 1000 / 10)};
}

Availability probeMpi(const std::filesystem::path& libraries)
{
    std::vector<const char*> built;
    if (exists(libraries / "libwarpline-mpi-openmpi.so"))
        built.push_back("Open MPI");
    if (exists(libraries / "libwarpline-mpi-mpich.so"))
        built.push_back("MPICH");
    if (built.empty())
        return {false, "not built"};
    return {true, fmt::format("built for {}", fmt::join(built, " and "))};
}

} // namespace

std::span<const Interface> allInterfaces()
{
    static constexpr std::array interfaces{
        Interface{"cuda", "CUDA calls, kernels and copies", "libwarpline-cuda.so", "CUDA_INJECTION64_PATH", probeCuda},
        Interface{"mpi", "MPI calls, messages and collectives", "libwarpline-mpi.so", preloadVariable, probeMpi},
        Interface{"nvtx", "NVTX ranges and marks", "libwarpline-nvtx.so", "NVTX_INJECTION64_PATH", nullptr},
        Interface{"functions", "Functions built with -finstrument-functions", coreLibrary, preloadVariable, nullptr},
        Interface{"threads", "Starting and awaiting threads and processes", coreLibrary, preloadVariable, nullptr},
    };
    return interfaces;
}

const Interface& findInterface(std::string_view name)
{
    std::vector<const char*> names;
    for (const Interface& interface : allInterfaces()) {
        if (interface.name == name)
            return interface;
        names.push_back(interface.name);
    }
    throw Error(fmt::format("There is no interface '{}'. Choose from {}.", name, fmt::join(names, ", ")));
}

Availability availabilityOf(const Interface& interface, const std::filesystem::path& libraries)
{
    if (!exists(libraries / interface.library) || !exists(libraries / coreLibrary))
        return {false, "not built"};
    return interface.probe ? interface.probe(libraries) : Availability{true, "built in"};
}

} // namespace warpline::launch
