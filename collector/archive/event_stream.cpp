#include "collector/archive/event_stream.h"

#include "model/trace/names.h"

#include <fmt/format.h>

#include <bit>

namespace warpline::archive {

EventStream::EventStream(const RecordedProcess& process, Otf2Writer& writer, OTF2_LocationRef location)
    : m_process(process)
    , m_writer(writer)
    , m_location(location)
    , m_out(writer.events(location))
{
}

OTF2_TimeStamp EventStream::stamp(std::uint64_t time)
{
    m_last = std::max(m_last, m_process.clock(time));
    m_first = std::min(m_first, m_last);
    return m_last;
}

void EventStream::enter(OTF2_RegionRef region, std::uint64_t time, OTF2_AttributeList* attributes)
{
    m_writer.check(OTF2_EvtWriter_Enter(m_out, attributes, stamp(time), region));
}

void EventStream::leave(OTF2_RegionRef region, std::uint64_t time)
{
    m_writer.check(OTF2_EvtWriter_Leave(m_out, nullptr, stamp(time), region));
}

void EventStream::value(RecordView record, std::uint64_t time)
{
    using journal::ValueKind;
    const auto value = record.as<journal::Value>();
    const std::string name = validText(m_process.text(journal::TextId{value.head.id}));
    if (value.type == ValueKind::Unsigned) {
        const OTF2_ParameterRef parameter = m_writer.parameter(name, OTF2_PARAMETER_TYPE_UINT64);
        m_writer.check(OTF2_EvtWriter_ParameterUnsignedInt(m_out, nullptr, stamp(time), parameter, value.bits));
    } else if (value.type == ValueKind::Signed) {
        const OTF2_ParameterRef parameter = m_writer.parameter(name, OTF2_PARAMETER_TYPE_INT64);
        m_writer.check(
            OTF2_EvtWriter_ParameterInt(m_out, nullptr, stamp(time), parameter, static_cast<std::int64_t>(value.bits)));
    } else if (value.type == ValueKind::Real) {
        remark(name, fmt::to_string(std::bit_cast<double>(value.bits)), time); // OTF2 has no real parameters.
    } else if (value.type == ValueKind::Text) {
        remark(name, validText(m_process.text(static_cast<journal::TextId>(value.bits))), time);
    }
}

void EventStream::remark(const std::string& name, const std::string& text, std::uint64_t time)
{
    const OTF2_ParameterRef parameter = m_writer.parameter(name, OTF2_PARAMETER_TYPE_STRING);
    m_writer.check(OTF2_EvtWriter_ParameterString(m_out, nullptr, stamp(time), parameter, m_writer.string(text)));
}

void EventStream::reading(const journal::CounterReading& reading)
{
    const journal::TextId id{reading.head.id};
    const auto counter = m_process.counters.find(id);
    if (counter == m_process.counters.end())
        return;
    const OTF2_Type type = OTF2_TYPE_INT64;
    const auto [metric, added] = m_metrics.try_emplace(id);
    if (added) {
        metric->second
            = m_writer.counter(validText(m_process.text(id)), validText(m_process.text(counter->second.unit)),
                               OTF2_METRIC_ACCUMULATED_START, type);
    }
    const OTF2_MetricValue value{.signed_int = reading.value};
    m_writer.check(OTF2_EvtWriter_Metric(m_out, nullptr, stamp(reading.time), metric->second, 1, &type, &value));
}

OTF2_RegionRef EventStream::referenceOf(journal::RegionId region) const
{
    const auto found = m_process.regions.find(region);
    return found != m_process.regions.end() ? found->second.reference : m_writer.region("(name lost)");
}

void EventStream::close(Interval& span)
{
    m_writer.closeLocation(m_location);
    span.widen({m_first, m_last});
}

} // namespace warpline::archive
