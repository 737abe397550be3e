// A chunk's events, decoded on one thread for a handler on another.
//
// Clock offsets depend on the times that came before, so they are applied on replay. Bytes: 16 for a call.
#pragma once

#include "model/import/otf2/decoder.h"

namespace warpline::otf2 {

class DecodedChunk {
public:
    /// `mappings` has no clock offsets.
    void decode(const ChunkReader& chunk, LocalDefinitions& mappings);

    /// Does to `handler`, and returns, just what decodeChunk() would.
    template <class Handler>
    ChunkEnd replay(LocalDefinitions& local, Event& event, Handler& handler) const
    {
        const Fields* fields = m_fields.data();
        const Event* withLists = m_withLists.data();
        event.attributes.clear();
        for (const Step& step : std::span(m_steps).first(m_stepCount)) {
            if (step.timed && !handler.time(event.time = local.corrected(step.ticks))) [[unlikely]]
                return ChunkEnd::Damaged;
            if (step.kind == StepKind::Call) {
                handler.call(step.record == Record::Leave, step.region);
            } else if (step.kind != StepKind::Time) {
                event.record = step.record;
                event.fields = *fields++;
                if (step.record == Record::BufferFlush)
                    event.fields[0] = local.corrected(event.fields[0]);
                if (step.kind == StepKind::WithLists) {
                    event.attributes = withLists->attributes;
                    event.metricValues = withLists++->metricValues;
                }
                handler.event(event);
                event.attributes.clear();
            }
        }
        return m_end;
    }

private:
    struct Recorder;
    using Fields = decltype(Event::fields);
    enum class StepKind : std::uint8_t { Time, Call, Plain, WithLists };

    struct Step {
        std::uint64_t ticks;
        std::uint32_t region;
        bool timed;
        StepKind kind;
        Record record;
    };

    std::vector<Step> m_steps;
    std::size_t m_stepCount = 0;
    std::vector<Fields> m_fields;
    std::vector<Event> m_withLists; ///< Those past the chunk's last only keep their memory.
    ChunkEnd m_end = ChunkEnd::Cut;
};

} // namespace warpline::otf2
