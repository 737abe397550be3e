#include "collector/mpi/wrappers/device_buffers.h"

#include "collector/mpi/wrappers/call.h"

#include <link.h>

#include <cstring>

namespace warpline::mpi {
namespace {

// From cuda.h, which need not be installed.
using GetPointerAttributes = int(unsigned count, const int* attributes, void** values, std::uintptr_t pointer);
constexpr int memoryTypeAttribute = 2;
constexpr unsigned deviceMemory = 2;

constexpr std::uint64_t driverSearchIntervalNs = 10'000'000;

/// dlopen alone would search the disk each time that the driver is not loaded.
GetPointerAttributes* findLoadedDriver()
{
    const auto isDriver
        = [](dl_phdr_info* info, std::size_t, void*) { return std::strstr(info->dlpi_name, "/libcuda.so") ? 1 : 0; };
    void* driver = dl_iterate_phdr(isDriver, nullptr) ? dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    return reinterpret_cast<GetPointerAttributes*>(driver ? dlsym(driver, "cuPointerGetAttributes") : nullptr);
}

bool isOnDevice(GetPointerAttributes* ask, const void* buffer)
{
    const collector::OwnWork ownWork;
    unsigned type = 0;
    void* value = &type;
    // Before cuInit this fails, and initialises nothing.
    return ask(1, &memoryTypeAttribute, &value, reinterpret_cast<std::uintptr_t>(buffer)) == 0 && type == deviceMemory;
}

} // namespace

void markDeviceBuffers(std::uint64_t time, std::initializer_list<const void*> buffers)
{
    static std::atomic<GetPointerAttributes*> driver;
    GetPointerAttributes* ask = driver.load();
    if (!ask) {
        ask = findLoadedDriver();
        nextDriverSearch = ask ? 0 : time + driverSearchIntervalNs;
        if (!ask)
            return;
        driver = ask;
    }
    for (const void* buffer : buffers) {
        if (buffer && buffer != MPI_IN_PLACE && isOnDevice(ask, buffer)) {
            static const auto name = static_cast<std::uint32_t>(collector::defineText("buffer"));
            static const auto value = static_cast<std::uint64_t>(collector::defineText("device"));
            append<journal::Value>(name, time, journal::ValueKind::Text, value);
            return;
        }
    }
}

} // namespace warpline::mpi
