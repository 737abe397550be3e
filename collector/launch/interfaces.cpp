#include "collector/launch/interfaces.h"

#include "collector/launch/counters.h"
#include "collector/launch/modules/modules.h"
#include "model/report/units.h"
#include "model/trace/errors.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <vector>

namespace warpline::launch {
namespace {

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

std::span<const Interface> allInterfaces()
{
    static const std::array interfaces{
        Interface{.name = "cuda",
                  .title = "CUDA",
                  .description = "CUDA calls, kernels and copies",
                  .library = "libwarpline-cuda.so",
                  .injectedBy = "CUDA_INJECTION64_PATH",
                  .common = true,
                  .probe = probeCuda},
        Interface{.name = "mpi",
                  .title = "MPI",
                  .description = "MPI calls, messages and collectives",
                  .library = "libwarpline-mpi.so",
                  .injectedBy = preloadVariable,
                  .common = true,
                  .probe = probeMpi},
        Interface{.name = "nvtx",
                  .title = "NVTX",
                  .description = "NVTX ranges and marks",
                  .library = "libwarpline-nvtx.so",
                  .injectedBy = "NVTX_INJECTION64_PATH",
                  .common = true},
        Interface{"functions", "Functions", "Functions built with -finstrument-functions", coreLibrary,
                  preloadVariable},
        Interface{"threads", "Threads", "Starting and awaiting threads and processes", coreLibrary, preloadVariable},
        openMpInterface(),
        openAccInterface(),
        openClInterface(),
        kokkosInterface(),
        ncclInterface(),
        nvshmemInterface(),
        samplingInterface(),
        papiInterface(),
        gpuCountersInterface(),
        kernelCountersInterface(),
        gpuPowerInterface(),
        valuesInterface(),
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

bool isRecorded(const Interface& interface, const Settings& settings)
{
    return std::ranges::count(settings.without, interface.name) == 0
        && (!interface.isAskedFor || interface.isAskedFor(settings))
        && (!interface.needs || isRecorded(findInterface(interface.needs), settings));
}

void checkInterfaces(const Settings& settings)
{
    for (const std::string& name : settings.without)
        findInterface(name);
    for (const Interface& interface : allInterfaces()) {
        const bool recorded = isRecorded(interface, settings);
        if (!recorded && interface.isAskedFor && interface.isAskedFor(settings))
            throw Error(fmt::format("{} asks for what --without leaves out. Drop one of them.", interface.option));
        if (recorded && interface.counters)
            checkCounterNames(interface, settings);
    }
    if (!settings.copyValues.empty() && !isRecorded(findInterface("cuda"), settings))
        throw Error("--copy-values asks for what --without leaves out. Drop one of them.");
    if (!settings.gpuCounters.empty() && !settings.kernelCounters.empty())
        throw Error("A GPU cannot serve --gpu-counters and --kernel-counters at once. Record two runs.");
}

Availability availabilityOf(const Interface& interface, const std::filesystem::path& libraries)
{
    if (!exists(libraries / interface.library) || !exists(libraries / coreLibrary))
        return {false, "not built"};
    if (interface.needs) {
        if (Availability base = availabilityOf(findInterface(interface.needs), libraries); !base.available)
            return base;
    }
    return interface.probe ? interface.probe(libraries) : Availability{true, "built in"};
}

} // namespace warpline::launch
