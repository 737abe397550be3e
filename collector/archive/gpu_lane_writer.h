// Writes the work of one lane of a stream as OTF2 events: as Score-P does where it can, and with our attributes.
#pragma once

#include "collector/archive/gpu_attributes.h"
#include "collector/archive/gpu_readings.h"
#include "collector/archive/gpu_records.h"
#include "collector/archive/nccl_conversion.h"
#include "model/trace/operations.h"

namespace warpline::archive {

/// Whether Score-P would write it as a one-sided operation, which needs a window.
bool isHostDeviceCopy(const GpuWork& work);

/// What is written inside the kernels of a process.
struct KernelCompanions {
    const GpuReadings& readings;
    const NcclCommunicators& nccl;
    const NcclOperations operations;
};

class GpuLaneWriter {
public:
    /// Rank 0 of `window` is the process's main thread.
    GpuLaneWriter(const RecordedProcess& process, Otf2Writer& writer, const GpuAttributes& attributes,
                  const KernelCompanions& companions, OTF2_LocationRef location, OTF2_RmaWinRef window);

    /// Throws Error.
    void write(const GpuWork& work, RecordingSummary& summary);

    std::uint64_t lastTime() const { return m_end; }

private:
    void kernel(const journal::GpuKernel& kernel);
    void launchShape(const journal::GpuKernel& kernel, bool ofOpenCl);
    void copy(const journal::GpuCopy& copy);
    void memset(const journal::GpuMemset& memset);
    bool unified(const journal::GpuUnified& unified);
    void describe(const journal::GpuSpan& span);
    void describe(GpuAttributes::Key key, journal::MemoryKind kind);
    void box(const std::string& name, OTF2_RegionRole role = OTF2_REGION_ROLE_DATA_TRANSFER);

    const RecordedProcess& m_process;
    Otf2Writer& m_writer;
    const GpuAttributes& m_attributes;
    const KernelCompanions& m_companions;
    OTF2_EvtWriter* const m_out;
    const OTF2_RmaWinRef m_window;
    const AttributeList m_ownedList;
    OTF2_AttributeList* const m_list = m_ownedList.get();
    std::vector<OTF2_ParameterRef> m_parameters;
    std::uint64_t m_copies = 0;
    OTF2_TimeStamp m_start = 0;
    OTF2_TimeStamp m_end = 0;
};

} // namespace warpline::archive
