// What a call puts on a queue, told from the arguments that follow the queue.
#pragma once

#include "collector/core/recorder.h"
#include "collector/opencl/commands.h"

#include <algorithm>
#include <string>

namespace warpline::opencl::work {

using journal::CopyWay;
using Sizes = const std::size_t*;

inline Work kernel(cl_kernel handle, cl_uint axes, Sizes global, Sizes local)
{
    std::size_t length = 1;
    next.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, 0, nullptr, &length);
    std::string name(length, '\0');
    next.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, length, name.data(), nullptr);
    const auto region = collector::defineRegion(name.substr(0, length - 1), journal::RegionKind::OpenClKernel);
    journal::GpuKernel record{journal::headOf<journal::GpuKernel>(region)};
    for (cl_uint axis = 0; axis < record.grid.size(); ++axis) {
        const std::size_t items = axis < axes && global ? global[axis] : 1;
        const std::size_t group = axis < axes && local ? std::max<std::size_t>(local[axis], 1) : 1;
        record.grid[axis] = std::min<std::size_t>((items + group - 1) / group, UINT32_MAX);
        record.block[axis] = local ? group : 0;
    }
    return record;
}

inline Work copy(CopyWay way, std::uint64_t bytes)
{
    const auto memory
        = [](bool onDevice) { return onDevice ? journal::MemoryKind::Device : journal::MemoryKind::Unknown; };
    const bool within = way == CopyWay::DeviceToDevice;
    return journal::GpuCopy{journal::headOf<journal::GpuCopy>(way),
                            {},
                            bytes,
                            memory(within || way == CopyWay::DeviceToHost),
                            memory(within || way == CopyWay::HostToDevice),
                            journal::noCudaId,
                            journal::noCudaId};
}

inline Work fill(const void* pattern, std::size_t patternBytes, std::uint64_t bytes)
{
    std::uint32_t value = 0;
    std::memcpy(&value, pattern, std::min(patternBytes, sizeof value));
    return journal::GpuMemset{journal::headOf<journal::GpuMemset>(value), {}, bytes, journal::MemoryKind::Device, 0};
}

inline std::uint64_t volumeOf(Sizes region)
{
    return region[0] * region[1] * region[2];
}

inline std::uint64_t bytesOf(cl_mem image, Sizes region)
{
    std::size_t pixel = 0;
    next.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, nullptr);
    return pixel * volumeOf(region);
}

// clang-format off
inline constexpr auto ndRange = [](cl_kernel of, cl_uint axes, Sizes, Sizes global, Sizes local, auto...)
    { return kernel(of, axes, global, local); };
inline constexpr auto task = [](cl_kernel of, auto...) { const std::size_t one = 1; return kernel(of, 1, &one, &one); };

template <CopyWay Way>
inline constexpr auto buffer = [](cl_mem, cl_bool, std::size_t, std::size_t bytes, auto...) { return copy(Way, bytes); };
template <CopyWay Way>
inline constexpr auto rectangle = [](cl_mem, auto, Sizes, Sizes, Sizes region, auto...)
    { return copy(Way, volumeOf(region)); };
template <CopyWay Way>
inline constexpr auto image = [](cl_mem of, auto, Sizes, Sizes region, auto...) { return copy(Way, bytesOf(of, region)); };

inline constexpr auto bufferToBuffer = [](cl_mem, cl_mem, std::size_t, std::size_t, std::size_t bytes, auto...)
    { return copy(CopyWay::DeviceToDevice, bytes); };
inline constexpr auto imageToImage = [](cl_mem from, cl_mem, Sizes, Sizes, Sizes region, auto...)
    { return copy(CopyWay::DeviceToDevice, bytesOf(from, region)); };
inline constexpr auto bufferToImage = [](cl_mem, cl_mem to, std::size_t, Sizes, Sizes region, auto...)
    { return copy(CopyWay::DeviceToDevice, bytesOf(to, region)); };
inline constexpr auto sharedCopy = [](cl_bool, void*, const void*, std::size_t bytes, auto...)
    { return copy(CopyWay::Unknown, bytes); };

inline constexpr auto bufferFill = [](cl_mem, const void* pattern, std::size_t size, std::size_t, std::size_t bytes, auto...)
    { return fill(pattern, size, bytes); };
inline constexpr auto sharedFill = [](void*, const void* pattern, std::size_t size, std::size_t bytes, auto...)
    { return fill(pattern, size, bytes); };
// clang-format on

} // namespace warpline::opencl::work
