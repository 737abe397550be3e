// One location's events on their way into the archive, from a process's clock and in an order that OTF2 accepts.
#pragma once

#include "collector/archive/recording.h"
#include "model/export/otf2_writer.h"

namespace warpline::archive {

class EventStream {
public:
    EventStream(const RecordedProcess& process, Otf2Writer& writer, OTF2_LocationRef location);

    OTF2_EvtWriter* out() const { return m_out; }

    /// The timestamp for `time`: on the recording's clock, and never before the last one.
    OTF2_TimeStamp stamp(std::uint64_t time);

    void enter(OTF2_RegionRef region, std::uint64_t time, OTF2_AttributeList* attributes = nullptr);
    void leave(OTF2_RegionRef region, std::uint64_t time);

    /// These become parameters of the call that was entered last.
    void value(RecordView record, std::uint64_t time);
    void remark(const std::string& name, const std::string& text, std::uint64_t time);

    void reading(const journal::CounterReading& reading);

    OTF2_RegionRef referenceOf(journal::RegionId region) const;

    /// Widens `span` to hold its events.
    void close(Interval& span);

private:
    const RecordedProcess& m_process;
    Otf2Writer& m_writer;
    OTF2_LocationRef m_location;
    OTF2_EvtWriter* m_out;
    std::map<journal::TextId, OTF2_MetricRef> m_metrics;
    OTF2_TimeStamp m_first = UINT64_MAX;
    OTF2_TimeStamp m_last = 0;
};

} // namespace warpline::archive
