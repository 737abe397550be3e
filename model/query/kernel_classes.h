// The kernel summary, with each kernel's launches split into classes. It takes whole kernels that start in the scope.
#pragma once

#include "model/query/gpu.h"
#include "model/query/listing.h"

#include <compare>

namespace warpline {

enum class KernelSplit : std::uint8_t { None, Shape, Device, Stream, Range, Construct };

/// Only `function` and the fields of the split are set.
struct KernelClass {
    FunctionId function = FunctionId::None;
    Extent grid{};
    Extent block{};
    ProcessId rank = ProcessId::None; ///< Each rank numbers its devices for itself.
    std::int64_t device = -1;
    LocationId stream = LocationId::None;
    FunctionId range = FunctionId::None; ///< The innermost NVTX range, or construct, around the launch call.
    bool launchUnknown = false; ///< So the range is unknown too.

    auto operator<=>(const KernelClass&) const = default;
};

/// Bins of equal width, from the shortest duration up.
struct DurationHistogram {
    static constexpr std::size_t bins = 24;

    Nanoseconds min{};
    Nanoseconds max{};
    std::array<std::uint64_t, bins> counts{};

    Nanoseconds binWidth() const { return (max - min) / std::int64_t{bins} + Nanoseconds{1}; }
    Bounds<Nanoseconds> boundsOf(std::size_t bin) const;
};

struct KernelClassStatistics {
    KernelClass key;
    std::uint64_t calls = 0;
    Nanoseconds total{};
    double meanNs = 0;
    double medianNs = 0;
    double stddevNs = 0; ///< The sample form; zero for one call.
    DurationHistogram durations;

    /// From the start of the launch call to the kernel's, for those whose launch is known and is not the later.
    std::uint64_t queued = 0;
    Nanoseconds queueTotal{};
    Nanoseconds queueMax{};

    std::pair<LocationId, std::size_t> appearance; ///< Its first stream, and how many classes come before it there.
};

/// By key. It holds eight bytes a kernel, for the median.
std::vector<KernelClassStatistics> queryKernelClasses(const Trace& trace, const Scope& scope, KernelSplit split,
                                                      const std::stop_token& stop = {});

KernelClass kernelClassOf(const Trace& trace, const Operation& kernel, KernelSplit split);

Listing listKernels(const Trace& trace, const Scope& scope, KernelSplit split, const KernelClass& key,
                    const std::stop_token& stop = {});

} // namespace warpline
