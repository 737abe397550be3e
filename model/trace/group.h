// The groups that functions fall into. A group decides a function's colour and whether it counts as busy.
#pragma once

#include "model/trace/ids.h"

#include <array>
#include <string_view>

namespace warpline {

enum class Group : std::uint8_t {
    Application,
    Mpi,
    OpenMp,
    Threads,
    Kernel,
    Copy,
    CudaApi,
    HipApi,
    OpenClApi,
    OpenAcc,
    Kokkos,
    Nccl, ///< Its calls on the host. Its kernels are in Kernel.
    Nvshmem,
    Synchronisation, ///< A mark that the host or a stream waits for the GPU.
    Nvtx,
    Io,
    Overhead, ///< The recording tool's own work.
    Idle, ///< An artificial region that says that nothing runs. Never busy, never painted.
};

inline constexpr std::size_t groupCount = indexOf(Group::Idle) + 1;

/// What NVTX reports: the program's ranges, and the calls of two libraries.
constexpr bool isNvtxRange(Group group)
{
    return group == Group::Nvtx || group == Group::Nccl || group == Group::Nvshmem;
}

/// What the programmer wrote in order to have kernels launched.
constexpr bool isConstruct(Group group)
{
    return group == Group::OpenAcc || group == Group::Kokkos;
}

/// Whether the work launched inside it is shown as one span on its streams.
constexpr bool isProjected(Group group)
{
    return isNvtxRange(group) || isConstruct(group);
}

constexpr std::string_view groupName(Group group)
{
    constexpr std::array<std::string_view, groupCount> names{
        "Application", "MPI",    "OpenMP", "Threads", "Kernel",   "Copy", "CUDA API", "HIP API",  "OpenCL API",
        "OpenACC",     "Kokkos", "NCCL",   "NVSHMEM", "GPU sync", "NVTX", "I/O",      "Overhead", "Idle"};
    return names[indexOf(group)];
}

} // namespace warpline
