#include "collector/cuda/counters/power_meter.h"

#include "collector/core/recorder.h"
#include "collector/journal/cuda_records.h"

#include <dlfcn.h>

#include <bit>
#include <cmath>
#include <stdexcept>
#include <string>

namespace warpline::cuda {
namespace {

// NVML's header is not part of every toolkit. Its calls return 0 for success.
using NvmlDevice = void*;

enum class NvmlClock : int { Sm = 1, Memory = 2 };

struct NvmlMemory {
    unsigned long long total, free, used;
};

struct NvmlField {
    /// nvmlDeviceGetPowerUsage gives the mean of the last second.
    static constexpr unsigned instantPower = 186;

    unsigned id, scope;
    long long time, latency;
    int type, result;
    alignas(8) unsigned value;
};

template <class... Arguments>
auto driverFunction(const char* library, const char* name)
{
    void* const handle = dlopen(library, RTLD_LAZY | RTLD_NODELETE);
    void* const function = handle ? dlsym(handle, name) : nullptr;
    if (!function)
        throw std::runtime_error(dlerror());
    return reinterpret_cast<int (*)(Arguments...)>(function);
}

template <class... Arguments>
auto nvmlFunction(const char* name)
{
    return driverFunction<Arguments...>("libnvidia-ml.so.1", name);
}

/// NVML numbers the GPUs in another way than CUDA.
NvmlDevice nvmlDeviceOf(std::uint32_t device)
{
    std::array<char, 32> address{};
    NvmlDevice found = nullptr;
    if (driverFunction<char*, int, int>("libcuda.so.1", "cuDeviceGetPCIBusId")(address.data(), address.size(), device)
            != 0
        || nvmlFunction<>("nvmlInit_v2")() != 0
        || nvmlFunction<const char*, NvmlDevice*>("nvmlDeviceGetHandleByPciBusId_v2")(address.data(), &found) != 0)
        throw std::runtime_error("NVML does not find the GPU");
    return found;
}

} // namespace

PowerMeter::PowerMeter(std::uint32_t device)
    : m_device(device)
{
    const NvmlDevice gpu = nvmlDeviceOf(device);
    add("Power", "W", [gpu, get = nvmlFunction<NvmlDevice, int, NvmlField*>("nvmlDeviceGetFieldValues")] {
        NvmlField field{NvmlField::instantPower};
        return get(gpu, 1, &field) == 0 && field.result == 0 ? std::optional(field.value / 1e3) : std::nullopt;
    });
    const auto clock = [&](NvmlClock which) {
        return [gpu, which, get = nvmlFunction<NvmlDevice, NvmlClock, unsigned*>("nvmlDeviceGetClockInfo")] {
            unsigned megahertz = 0;
            return get(gpu, which, &megahertz) == 0 ? std::optional(megahertz * 1e6) : std::nullopt;
        };
    };
    add("SM clock", "Hz", clock(NvmlClock::Sm));
    add("Memory clock", "Hz", clock(NvmlClock::Memory));
    add("Memory used by all processes", "bytes",
        [gpu, get = nvmlFunction<NvmlDevice, NvmlMemory*>("nvmlDeviceGetMemoryInfo")] {
            NvmlMemory memory{};
            return get(gpu, &memory) == 0 ? std::optional<double>(memory.used) : std::nullopt;
        });
}

void PowerMeter::add(const char* name, const char* unit, Reader reader)
{
    if (reader()) {
        m_readers.emplace_back(collector::defineCounter(name, unit, journal::CounterKind::Level), std::move(reader));
    } else {
        collector::note(journal::NoteKind::Unavailable,
                        std::string("The counter ") + name + " was not recorded: NVML does not give it for this GPU.");
    }
}

void PowerMeter::read() const
{
    for (const auto& [counter, reader] : m_readers) {
        if (const std::uint64_t time = collector::now(); collector::recordsBetween(time, time)) {
            collector::appendLate(journal::GpuReading{journal::headOf<journal::GpuReading>(counter), time,
                                                      std::bit_cast<std::uint64_t>(reader().value_or(NAN)), m_device,
                                                      0});
        }
    }
}

} // namespace warpline::cuda
