// The records of CUDA and OpenCL. CUPTI reports afterwards, so they may be in any journal of the process, in any order.
// Times are the process's CLOCK_MONOTONIC in ns. A correlation joins a call to what it caused; 0 is none.
#pragma once

#include "collector/journal/format.h"

namespace warpline::journal {

inline constexpr Kind firstCudaKind = 128;

/// For a device, stream or event that is not known or does not apply.
inline constexpr std::uint32_t noCudaId = UINT32_MAX;

/// OpenCL's devices, queues and correlations are numbered from here up. A queue is a stream, and its own context.
inline constexpr std::uint32_t firstOpenClId = 1U << 31;

/// A runtime or driver call, or overhead, on the thread `tid`. `id` is the region.
struct CudaCall {
    static constexpr Kind kind = 128;
    Head head;
    std::uint64_t start;
    std::uint64_t end;
    std::uint32_t tid;
    std::uint32_t correlation;
    std::uint32_t result; ///< A cudaError_t or CUresult.
    std::uint32_t polls; ///< How many calls in a row it stands for. 0 for overhead that CUPTI reports.
};

/// Written at once, so that a killed process shows where it hung. `id` is the region of a call that begins to wait
/// for the GPU, or None when that call returns.
struct CudaWait {
    static constexpr Kind kind = 129;
    Head head;
    std::uint64_t time;
    std::uint32_t tid;
    std::uint32_t correlation;
};

/// When and where work ran. It follows the head of each record of work.
struct GpuSpan {
    std::uint64_t start;
    std::uint64_t end;
    std::uint32_t device;
    std::uint32_t stream; ///< Unique in the process. None for unified memory.
    std::uint32_t correlation;
    std::uint32_t graph; ///< 0 outside a graph.
    std::uint64_t node;
};

enum class KernelLaunch : std::uint32_t { Plain, Cooperative, FromDevice };

/// `id` is the region.
struct GpuKernel {
    static constexpr Kind kind = 130;
    Head head;
    GpuSpan span;
    std::array<std::uint32_t, 3> grid;
    std::array<std::uint32_t, 3> block; ///< Zeros if OpenCL chose it. Then `grid` counts work items.
    std::array<std::uint32_t, 3> cluster; ///< Zeros without clusters.
    std::uint32_t registers;
    std::uint32_t staticShared;
    std::uint32_t dynamicShared;
    std::uint32_t localPerThread;
    KernelLaunch launch;
};

enum class CopyWay : std::uint32_t { Unknown, HostToDevice, DeviceToHost, DeviceToDevice, HostToHost, PeerToPeer };
enum class MemoryKind : std::uint32_t { Unknown, Pageable, Pinned, Device, Array, Managed };

/// `id` is a CopyWay.
struct GpuCopy {
    static constexpr Kind kind = 131;
    Head head;
    GpuSpan span;
    std::uint64_t bytes;
    MemoryKind source;
    MemoryKind target;
    std::uint32_t sourceDevice; ///< Of a peer copy.
    std::uint32_t targetDevice;
};

/// `id` is the value.
struct GpuMemset {
    static constexpr Kind kind = 132;
    Head head;
    GpuSpan span;
    std::uint64_t bytes;
    MemoryKind target;
    std::uint32_t unused;
};

enum class UnifiedEvent : std::uint32_t { ToDevice, ToHost, ToPeer, GpuFaults, CpuFault, Thrashing, Throttling };
enum class MigrationCause : std::uint32_t { Unknown, User, Fault, Prefetch, Eviction, AccessCounters };

/// `id` is a UnifiedEvent.
struct GpuUnified {
    static constexpr Kind kind = 133;
    Head head;
    GpuSpan span;
    std::uint64_t amount; ///< Bytes, or the number of faults.
    std::uint64_t address;
    MigrationCause cause;
    std::uint32_t sourceDevice; ///< Of a migration to a peer.
};

enum class Dependency : std::uint32_t { HostOnEvent, StreamOnEvent, HostOnStream, HostOnDevice, EventOnStream };

/// What the call with this correlation makes wait for what. `id` is a Dependency.
struct CudaDependency {
    static constexpr Kind kind = 134;
    Head head;
    std::uint32_t correlation;
    std::uint32_t context;
    std::uint32_t stream;
    std::uint32_t event;
    std::uint64_t eventRecord; ///< Which recording of the event, since events are used again.
};

/// Memory is allocated or freed. `id` is a MemoryKind. Also written while recording is off, to keep the sum right.
struct GpuAllocation {
    static constexpr Kind kind = 135;
    Head head;
    std::uint64_t time;
    std::int64_t bytes;
    std::uint32_t device;
    std::uint32_t correlation;
};

enum class GpuObject : std::uint32_t { Device, Stream };

/// `id` is a GpuObject. The last name holds.
struct GpuName {
    static constexpr Kind kind = 136;
    Head head;
    std::uint32_t number;
    TextId name;
};

/// `id` is the context.
struct GpuContext {
    static constexpr Kind kind = 137;
    Head head;
    std::uint32_t device;
    std::uint32_t defaultStream;
};

/// A counter of a device. `id` is the counter.
struct GpuReading {
    static constexpr Kind kind = 138;
    Head head;
    std::uint64_t time;
    std::uint64_t value; ///< The bits of a double, which is NaN where the counter was not read.
    std::uint32_t device;
    std::uint32_t unused;
};

/// A counter of the kernel that the call with this correlation launched. `id` is the counter.
struct KernelReading {
    static constexpr Kind kind = 139;
    Head head;
    std::uint64_t value; ///< The bits of a double.
    std::uint32_t correlation;
    std::uint32_t unused;
};

} // namespace warpline::journal
