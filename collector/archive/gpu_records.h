// The CUDA records of one process, gathered from all its journals and put in order. Times are on its own clock.
#pragma once

#include "collector/archive/gpu_conversion.h"
#include "collector/journal/cuda_records.h"

namespace warpline::archive {

struct GpuWork {
    std::uint64_t start;
    std::uint64_t end;
    RecordView record;
};

struct GpuStream {
    /// In each, work is in order and does not overlap.
    std::vector<std::vector<GpuWork>> lanes;
};

/// A sum over time.
struct GpuSeries {
    std::string name;
    std::string unit;
    bool accumulated = false;
    std::vector<std::pair<std::uint64_t, std::int64_t>> samples;
};

inline bool isOpenCl(std::uint32_t id)
{
    return id >= journal::firstOpenClId && id != journal::noCudaId;
}

struct GpuRecords {
    explicit GpuRecords(const RecordedProcess& process);

    const journal::CudaDependency* dependencyOf(std::uint32_t correlation) const;

    /// As the trace shows them: those of OpenCL follow CUDA's.
    std::uint32_t deviceNumber(std::uint32_t id) const
    {
        return isOpenCl(id) ? id - journal::firstOpenClId + cudaDevices : id;
    }
    std::uint32_t streamNumber(std::uint32_t id) const
    {
        return isOpenCl(id) ? id - journal::firstOpenClId + cudaStreams : id;
    }

    std::vector<LateCall> calls;
    std::vector<journal::CudaDependency> dependencies; ///< By correlation.

    /// By device and stream. A device's unified memory is its stream noCudaId.
    std::map<std::pair<std::uint32_t, std::uint32_t>, GpuStream> streams;
    std::vector<GpuSeries> counters;
    std::map<std::pair<journal::GpuObject, std::uint32_t>, std::string> names;
    std::map<std::uint32_t, journal::GpuContext> contexts;
    std::uint64_t end = 0;
    std::uint32_t cudaDevices = 0; ///< One more than the highest number in use.
    std::uint32_t cudaStreams = 0;
};

} // namespace warpline::archive
