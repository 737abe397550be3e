// Turns CUPTI's activity records into those of the journal. For one thread at a time.
//
// It reads them as the structs of CUDA 12.0. Later releases only append fields, so one build reads the records of all.
#pragma once

#include "collector/cuda/api_calls.h"
#include "collector/journal/cuda_records.h"
#include "collector/journal/host_records.h"

#include <optional>
#include <unordered_map>

namespace warpline::cuda {

class ActivityWriter {
public:
    ActivityWriter(const ApiCalls& calls, std::uint32_t cuptiVersion);

    void write(const CUpti_Activity& record);

    /// After the last record of a buffer.
    void endBuffer();

    /// Writes the polls that are being folded. A run of them may span buffers, so this is for the end of a flush.
    void endPolling();

    /// What was launched between cudaProfilerStart and cudaProfilerStop is kept, even if it runs afterwards.
    void keepLaunches(std::uint32_t firstCorrelation, std::uint32_t lastCorrelation);

    /// From now on a kernel without times is held until timeKernel() gives them, which may also come first.
    void awaitKernelTimes() { m_awaitsTimes = true; }
    void timeKernel(std::uint32_t correlation, std::uint64_t start, std::uint64_t end);

    /// Notes the kernels that are still held.
    void finish();

    /// The calls and GPU work that have been written.
    std::uint64_t written() const { return m_written; }

    /// The end of the latest call that CUPTI has reported.
    std::uint64_t lastCallEnd() const { return m_lastCallEnd; }

private:
    // activity_writer.cpp
    bool isTimed(std::uint64_t start, std::uint64_t end);
    void call(const CUpti_ActivityAPI& record, CUpti_CallbackDomain domain);
    void overhead(const CUpti_ActivityOverhead& record);

    // activity_writer_work.cpp
    template <class Record>
    void append(const Record& record);
    void kernel(const CUpti_ActivityKernel9& record);
    void join(const journal::GpuKernel& half);
    void copy(const CUpti_ActivityMemcpy5& record);
    void peerCopy(const CUpti_ActivityMemcpyPtoP4& record);
    void memset(const CUpti_ActivityMemset4& record);
    void unified(const CUpti_ActivityUnifiedMemoryCounter2& record);
    void allocation(const CUpti_ActivityMemory3& record);

    const ApiCalls& m_calls;
    const std::uint32_t m_cuptiVersion;
    const std::uint64_t m_started;
    std::uint64_t m_written = 0;
    std::uint64_t m_untimed = 0;
    std::uint64_t m_lastCallEnd = 0;
    std::optional<journal::CudaCall> m_polling;
    std::unordered_map<const char*, journal::RegionId> m_kernels; ///< For one buffer: an address may be used again.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> m_keptLaunches;
    bool m_awaitsTimes = false;
    std::unordered_map<std::uint32_t, journal::GpuKernel> m_halves; ///< By correlation: with times, or with all else.
};

void nameGpuObject(journal::GpuObject object, std::uint32_t number, const char* name);

} // namespace warpline::cuda
