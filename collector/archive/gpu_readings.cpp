#include "collector/archive/gpu_readings.h"

#include "model/trace/kernel_counters.h"
#include "model/trace/names.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace warpline::archive {
namespace {

using journal::CounterKind;

void writeRealMetric(OTF2_EvtWriter* out, OTF2_TimeStamp time, OTF2_MetricRef metric, double value)
{
    const OTF2_Type type = OTF2_TYPE_DOUBLE;
    const OTF2_MetricValue bits{.floating_point = value};
    OTF2_EvtWriter_Metric(out, nullptr, time, metric, 1, &type, &bits);
}

/// Turns increases into a running total, whose slope is their rate. That is unknown where they were not read.
void addUpIncreases(const RecordedProcess& process, std::vector<journal::GpuReading>& readings)
{
    std::map<std::uint32_t, std::pair<std::uint64_t, double>> totals; // The time of the last, and the sum.
    std::vector<journal::GpuReading> gaps;
    for (journal::GpuReading& reading : readings) {
        if (process.counters.at(journal::TextId{reading.head.id}).counterKind != CounterKind::Increase)
            continue;
        auto& [last, total] = totals[reading.head.id];
        if (const auto increase = std::bit_cast<double>(reading.value); std::isfinite(increase))
            total += increase;
        else if (last != 0 && last + 1 < reading.time)
            gaps.emplace_back(reading).time = last + 1;
        reading.value = std::bit_cast<std::uint64_t>(total);
        last = reading.time;
    }
    readings.insert(readings.end(), gaps.begin(), gaps.end());
    std::ranges::stable_sort(readings, {}, &journal::GpuReading::time);
}

} // namespace

GpuReadings::GpuReadings(const RecordedProcess& process)
    : m_process(process)
{
    using journal::GpuReading;
    using journal::KernelReading;
    for (const RecordedThread& thread : process.threads) {
        if (!thread.kinds[GpuReading::kind] && !thread.kinds[KernelReading::kind])
            continue;
        thread.journal.forEach([&](RecordView record) {
            const bool ofDevice = record.kind() == GpuReading::kind && process.windowAt(record.as<GpuReading>().time);
            if ((!ofDevice && record.kind() != KernelReading::kind)
                || !process.counters.contains(journal::TextId{record.head().id}))
                return;
            m_metrics[record.head().id];
            if (ofDevice)
                m_devices[record.as<GpuReading>().device].readings.push_back(record.as<GpuReading>());
            else
                m_kernels[record.as<KernelReading>().correlation].push_back(record.as<KernelReading>());
        });
    }
    for (auto& entry : m_devices) {
        std::ranges::stable_sort(entry.second.readings, {}, &GpuReading::time);
        addUpIncreases(process, entry.second.readings);
    }
}

void GpuReadings::define(Otf2Writer& writer)
{
    for (auto& [number, device] : m_devices)
        device.location = writer.addCounterLocation(m_process.group, fmt::format("GPU {} counters", number));
    for (auto& [id, metric] : m_metrics) {
        const journal::CounterDefinition& counter = m_process.counters.at(journal::TextId{id});
        const std::string name = validText(m_process.text(journal::TextId{id}));
        OTF2_MetricMode mode
            = counter.counterKind == CounterKind::Level ? OTF2_METRIC_ABSOLUTE_NEXT : OTF2_METRIC_ABSOLUTE_LAST;
        if (counter.counterKind == CounterKind::Increase && !name.ends_with(kernelCounterSuffix))
            mode = OTF2_METRIC_ACCUMULATED_START;
        metric = writer.counter(name, validText(m_process.text(counter.unit)), mode, OTF2_TYPE_DOUBLE);
    }
}

void GpuReadings::write(Otf2Writer& writer, Interval& span) const
{
    for (const auto& [number, device] : m_devices) {
        OTF2_EvtWriter* const out = writer.events(device.location);
        OTF2_TimeStamp time = 0;
        for (const journal::GpuReading& reading : device.readings) {
            time = std::max(time, m_process.clock(reading.time));
            span.widen({time, time});
            writeRealMetric(out, time, m_metrics.at(reading.head.id), std::bit_cast<double>(reading.value));
        }
        writer.closeLocation(device.location);
    }
}

void GpuReadings::describeKernel(std::uint32_t correlation, Otf2Writer& writer, OTF2_AttributeList* attributes) const
{
    const auto found = m_kernels.find(correlation);
    for (std::size_t i = 0; found != m_kernels.end() && i < found->second.size(); ++i) {
        const journal::KernelReading& reading = found->second[i];
        const std::string name = validText(m_process.text(journal::TextId{reading.head.id}));
        OTF2_AttributeList_AddDouble(
            attributes, writer.attribute(name.substr(0, name.rfind(kernelCounterSuffix)), OTF2_TYPE_DOUBLE),
            std::bit_cast<double>(reading.value));
    }
}

void GpuReadings::writeKernel(std::uint32_t correlation, bool atEnd, OTF2_EvtWriter* out, OTF2_TimeStamp time) const
{
    const auto found = m_kernels.find(correlation);
    for (std::size_t i = 0; found != m_kernels.end() && i < found->second.size(); ++i) {
        const journal::KernelReading& reading = found->second[i];
        writeRealMetric(out, time, m_metrics.at(reading.head.id), atEnd ? std::bit_cast<double>(reading.value) : NAN);
    }
}

} // namespace warpline::archive
