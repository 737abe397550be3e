#include "collector/archive/gpu_conversion.h"

#include "collector/archive/gpu_lane_writer.h"

#include <fmt/core.h>

namespace warpline::archive {

struct GpuConversion::State {
    struct Lane {
        OTF2_LocationRef location;
        const std::vector<GpuWork>* work;
    };

    std::string streamName(std::uint32_t device, std::uint32_t stream) const;
    void defineStreams(Otf2Writer& writer);
    void defineWindow(Otf2Writer& writer);

    const RecordedProcess& process;
    const GpuRecords records{process};
    std::optional<GpuReadings> readings{};
    std::optional<GpuAttributes> attributes{};
    std::vector<Lane> lanes{};
    OTF2_RmaWinRef window = OTF2_UNDEFINED_RMA_WIN;
    OTF2_LocationRef counterLocation = OTF2_UNDEFINED_LOCATION;
    std::vector<OTF2_MetricRef> metrics{};
};

std::uint32_t LateCall::correlation() const
{
    return record.kind() == journal::CudaCall::kind ? record.as<journal::CudaCall>().correlation
                                                    : record.as<journal::CudaWait>().correlation;
}

std::string GpuConversion::State::streamName(std::uint32_t device, std::uint32_t stream) const
{
    if (isOpenCl(device))
        return fmt::format("OpenCL[{}:{}]", records.deviceNumber(device), records.streamNumber(stream));
    if (stream == journal::noCudaId)
        return fmt::format("CUDA[{}] unified memory", device);
    const std::string numbers = fmt::format("CUDA[{}:{}]", device, stream);
    if (const auto name = records.names.find({journal::GpuObject::Stream, stream}); name != records.names.end())
        return fmt::format("{} ({})", numbers, name->second);
    const bool isDefault = std::ranges::any_of(records.contexts,
                                               [&](const auto& entry) { return entry.second.defaultStream == stream; });
    return isDefault ? numbers + " (default)" : numbers;
}

void GpuConversion::State::defineStreams(Otf2Writer& writer)
{
    for (const auto& [numbers, stream] : records.streams) {
        const auto [device, number] = numbers;
        const OTF2_LocationRef first
            = writer.addStream(process.group, records.deviceNumber(device), streamName(device, number),
                               isOpenCl(device) ? "OpenCL" : "CUDA");
        if (const auto name = records.names.find({journal::GpuObject::Device, device}); name != records.names.end())
            writer.describeLocation(first, otf2::extension::deviceName, name->second);
        for (const std::vector<GpuWork>& work : stream.lanes)
            lanes.push_back({&work == stream.lanes.data() ? first : writer.addLane(first), &work});
    }
}

void GpuConversion::State::defineWindow(Otf2Writer& writer)
{
    std::vector<std::uint64_t> ranks;
    for (const Lane& lane : lanes) {
        if (std::ranges::none_of(*lane.work, isHostDeviceCopy))
            continue;
        if (ranks.empty()) {
            const auto host = std::ranges::find_if(process.threads, [](const RecordedThread& thread) {
                return thread.location != OTF2_UNDEFINED_LOCATION;
            });
            ranks.push_back(writer.addRank(
                OTF2_PARADIGM_CUDA,
                host == process.threads.end() ? writer.addThread(process.group, "Main thread") : host->location));
        }
        ranks.push_back(writer.addRank(OTF2_PARADIGM_CUDA, lane.location));
    }
    if (!ranks.empty())
        window = writer.addWindow("CUDA_WINDOW", writer.addCommunicator("CUDA_GROUP", ranks, OTF2_PARADIGM_CUDA));
}

GpuConversion::GpuConversion(const RecordedProcess& process)
    : m_state(new State{process})
{
}

GpuConversion::~GpuConversion() = default;

const std::vector<LateCall>& GpuConversion::lateCalls() const
{
    return m_state->records.calls;
}

std::uint64_t GpuConversion::end() const
{
    return m_state->records.end;
}

void GpuConversion::define(Otf2Writer& writer)
{
    State& state = *m_state;
    state.attributes.emplace(writer);
    state.defineStreams(writer);
    state.defineWindow(writer);
    state.readings.emplace(state.process).define(writer);
    if (state.records.counters.empty())
        return;
    std::string name = "GPU memory";
    if (!state.records.streams.empty()) {
        const auto device
            = state.records.names.find({journal::GpuObject::Device, state.records.streams.begin()->first.first});
        if (device != state.records.names.end())
            name += fmt::format(" ({})", device->second);
    }
    state.counterLocation = writer.addCounterLocation(state.process.group, name);
    for (const GpuSeries& series : state.records.counters) {
        const OTF2_MetricMode mode = series.accumulated ? OTF2_METRIC_ACCUMULATED_START : OTF2_METRIC_ABSOLUTE_NEXT;
        state.metrics.push_back(writer.counter(series.name, series.unit, mode));
    }
}

void GpuConversion::describe(const LateCall& call, OTF2_AttributeList* attributes) const
{
    using Key = GpuAttributes::Key;
    if (call.record.kind() != journal::CudaCall::kind)
        return;
    const auto record = call.record.as<journal::CudaCall>();
    const GpuAttributes& out = *m_state->attributes;
    out.addUnless(0, attributes, Key::Correlation, record.correlation);
    out.addUnless(0, attributes, Key::Result, record.result);
    if (record.polls > 1)
        out.add(attributes, Key::Polls, record.polls);
    const GpuRecords& records = m_state->records;
    const journal::CudaDependency* dependency
        = record.correlation == 0 ? nullptr : records.dependencyOf(record.correlation);
    if (!dependency)
        return;
    using enum journal::Dependency;
    const journal::Dependency kind{dependency->head.id};
    out.addWord(attributes, Key::Dependency, kind,
                {"host waits for event", "stream waits for event", "host waits for stream", "host waits for device",
                 "event follows stream"});
    if (const auto context = records.contexts.find(dependency->context); context != records.contexts.end())
        out.add(attributes, Key::Device, records.deviceNumber(context->second.device));
    if (kind != HostOnEvent && kind != HostOnDevice)
        out.addUnless(journal::noCudaId, attributes, Key::Stream, records.streamNumber(dependency->stream));
    if (kind != HostOnStream && kind != HostOnDevice) {
        out.addUnless(journal::noCudaId, attributes, Key::Event, dependency->event);
        out.addUnless(UINT64_MAX, attributes, Key::EventRecord, dependency->eventRecord);
    }
}

void GpuConversion::write(Otf2Writer& writer, const NcclCommunicators& nccl, RecordingSummary& summary,
                          Interval& span) const
{
    const State& state = *m_state;
    const ProcessClock& clock = state.process.clock;
    const KernelCompanions companions{*state.readings, nccl, tieNcclOperations(state.process, state.records.calls)};
    state.readings->write(writer, span);
    summary.streams += state.records.streams.size();
    for (const State::Lane& lane : state.lanes) {
        GpuLaneWriter out(state.process, writer, *state.attributes, companions, lane.location, state.window);
        for (const GpuWork& work : *lane.work)
            out.write(work, summary);
        span.widen({clock(lane.work->front().start), out.lastTime()});
        writer.closeLocation(lane.location);
    }

    std::vector<std::tuple<OTF2_TimeStamp, OTF2_MetricRef, std::int64_t>> samples;
    for (std::size_t i = 0; i < state.metrics.size(); ++i) {
        for (const auto& [time, value] : state.records.counters[i].samples)
            samples.emplace_back(clock(time), state.metrics[i], value);
    }
    std::ranges::sort(samples);
    for (const auto& [time, metric, value] : samples) {
        const OTF2_Type type = OTF2_TYPE_UINT64;
        const OTF2_MetricValue bits{.signed_int = value};
        writer.check(
            OTF2_EvtWriter_Metric(writer.events(state.counterLocation), nullptr, time, metric, 1, &type, &bits));
        span.widen({time, time});
    }
    if (!samples.empty())
        writer.closeLocation(state.counterLocation);
}

} // namespace warpline::archive
