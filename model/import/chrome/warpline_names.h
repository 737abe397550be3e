// The names of Warpline's extension of Chrome JSON, for those who write it and those who read it. docs/converting.md
// says what they mean. This is a stored format: add, but never rename.
#pragma once

#include "model/trace/group.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace warpline::chrome::extension {

inline constexpr int version = 1;

/// The category of a call, by Group. Where Kineto has one, it is that.
inline constexpr std::array<std::string_view, groupCount> categories{
    "cpu_op",  "mpi",    "openmp", "threads", "kernel",    "gpu_memcpy",      "cuda_runtime", "hip_runtime", "opencl",
    "openacc", "kokkos", "nccl",   "nvshmem", "cuda_sync", "user_annotation", "io",           "overhead",    "idle"};
inline constexpr std::string_view memsetCategory = "gpu_memset";
inline constexpr std::string_view gpuAnnotationCategory = "gpu_user_annotation";

/// Of the instants below.
inline constexpr std::string_view stepCategory = "warpline";

enum class Instant : std::uint8_t {
    Send,
    CompleteSend,
    PostReceive,
    Receive,
    BeginCollective,
    EndCollective,
    BeginIo,
    EndIo,
    BeginCopy,
    EndCopy,
    Put, ///< These three are in the order of OneSidedKind.
    Get,
    Atomic,
};

inline constexpr std::array<std::string_view, indexOf(Instant::Atomic) + 1> instantNames{"send",
                                                                                         "send complete",
                                                                                         "receive posted",
                                                                                         "receive",
                                                                                         "collective begin",
                                                                                         "collective end",
                                                                                         "io begin",
                                                                                         "io end",
                                                                                         "copy begin",
                                                                                         "copy end",
                                                                                         "put",
                                                                                         "get",
                                                                                         "atomic"};

/// By OperationKind, LocationKind and ValueType.
inline constexpr std::array<std::string_view, 4> workNames{"kernel", "copy", "memset", "mark"};
inline constexpr std::array<std::string_view, 3> locationKinds{"thread", "stream", "counters"};
inline constexpr std::array<std::string_view, 4> valueTypes{"unsigned", "signed", "real", "text"};

/// Goes before a number, a dot and the name of a fact that cannot be an argument under its own name.
inline constexpr std::string_view factPrefix = "wl.fact.";

/// Whether an argument of a complete event is the extension's own, rather than a fact.
inline bool isReserved(std::string_view name)
{
    constexpr std::array<std::string_view, 8> ofKineto{
        "correlation", "device", "stream", "grid", "block", "registers per thread", "shared memory", "bytes"};
    return name.starts_with("wl.") || std::ranges::find(ofKineto, name) != ofKineto.end();
}

} // namespace warpline::chrome::extension
