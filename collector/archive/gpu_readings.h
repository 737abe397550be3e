// The counters that were read on the GPUs of one process: over time, and for single kernels.
#pragma once

#include "collector/archive/recording.h"
#include "collector/journal/cuda_records.h"
#include "model/export/otf2_writer.h"

namespace warpline::archive {

class GpuReadings {
public:
    explicit GpuReadings(const RecordedProcess& process);

    /// Gives each GPU a location.
    void define(Otf2Writer& writer);

    /// Widens `span` to hold what it wrote.
    void write(Otf2Writer& writer, Interval& span) const;

    /// These write a kernel's counters as model/trace/kernel_counters.h says, and as attributes of its Enter.
    void describeKernel(std::uint32_t correlation, Otf2Writer& writer, OTF2_AttributeList* attributes) const;
    void writeKernel(std::uint32_t correlation, bool atEnd, OTF2_EvtWriter* out, OTF2_TimeStamp time) const;

private:
    struct Device {
        std::vector<journal::GpuReading> readings;
        OTF2_LocationRef location = OTF2_UNDEFINED_LOCATION;
    };

    const RecordedProcess& m_process;
    std::map<std::uint32_t, Device> m_devices;
    std::unordered_map<std::uint32_t, std::vector<journal::KernelReading>> m_kernels; ///< By correlation.
    std::map<std::uint32_t, OTF2_MetricRef> m_metrics; ///< By counter.
};

} // namespace warpline::archive
