// The part of OpenMP's tool interface that we use. The standard fixes these numbers and layouts, so no runtime's header
// is needed to build.
#pragma once

#include <cstdint>

namespace warpline::openmp::ompt {

union Data {
    std::uint64_t value;
    const void* pointer;
};

using Function = void (*)();
using Lookup = Function (*)(const char* name);

struct Tool {
    int (*initialize)(Lookup lookup, int initialDevice, Data* data);
    void (*finalize)(Data* data);
    Data data;
};

enum class Callback : int {
    ParallelBegin = 3,
    ParallelEnd = 4,
    TaskCreate = 5,
    TaskSchedule = 6,
    ImplicitTask = 7,
    Target = 8,
    SyncRegionWait = 16,
    Work = 20,
    Masked = 21,
    MutexAcquire = 26,
    MutexAcquired = 27,
};

enum class Endpoint : int { Begin = 1, End = 2 };

enum class Sync : int {
    Barrier = 1,
    ImplicitBarrier = 2, ///< Before OpenMP 5.1, of a parallel region as well as of a worksharing construct.
    ExplicitBarrier = 3,
    Taskwait = 5,
    Taskgroup = 6,
    ParallelBarrier = 9,
    TeamsBarrier = 10,
};

/// From FirstLoopSchedule on, each number is a loop with some schedule.
enum class Work : int { Loop = 1, Sections = 2, SingleExecutor = 3, FirstLoopSchedule = 10 };

enum class Mutex : int { Lock = 1, NestLock = 3, Critical = 5, Ordered = 7 };
enum class TaskStatus : int { Complete = 1, Yield = 2, Cancel = 3, Detach = 4, Switch = 7 };

/// With `nowait`, 8 is added.
enum class Target : int { Region = 1, EnterData = 2, ExitData = 3, Update = 4 };

inline constexpr int explicitTask = 4;
inline constexpr int initialTask = 1;
inline constexpr int league = 0x40000000;

} // namespace warpline::openmp::ompt
