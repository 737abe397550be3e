// The part of OpenACC's profiling interface that we use. The standard fixes these numbers and layouts.
#pragma once

#include <cstddef>

namespace warpline::openacc {

/// Each is followed by the number of its end.
enum class Event : int {
    DeviceInit = 1,
    EnterData = 10,
    ExitData = 12,
    Update = 14,
    Compute = 16,
    Upload = 20,
    Download = 22,
    Wait = 24,
};

enum class Parent : int { Parallel = 0, Kernels = 1, Data = 3, Serial = 16 };

struct ProfilingInfo {
    int event;
    int validBytes;
    int version;
    int deviceType;
    int device;
    int thread;
    long async;
    long asyncQueue;
    const char* file; ///< GCC gives none.
    const char* function;
    int line;
};

struct EventInfo {
    int event;
    int validBytes;
    Parent parent;
    int implicit;
    void* toolData;
    const char* variable; ///< From here on, only of an upload or a download.
    std::size_t bytes;
};

using Callback = void (*)(const ProfilingInfo*, const EventInfo*, const void* api);
using Register = void (*)(int event, Callback callback, int mode);

} // namespace warpline::openacc
