#include "model/import/otf2/decoded_chunk.h"

namespace warpline::otf2 {

namespace {

/// The buffers were last read by another core, and each first write to a line would wait to take it back.
[[gnu::always_inline]] inline void claimLineAhead([[maybe_unused]] const void* place)
{
#ifdef __x86_64__
    asm("prefetchw 1024(%0)" : : "r"(place));
#endif
}

} // namespace

struct DecodedChunk::Recorder {
    [[gnu::always_inline]] bool time(std::uint64_t now)
    {
        if (timed) [[unlikely]]
            add(StepKind::Time, Record::Unknown);
        ticks = now;
        timed = true;
        return true;
    }

    [[gnu::always_inline]] void add(StepKind kind, Record record, std::uint64_t region = 0)
    {
        if (count == out.m_steps.size()) [[unlikely]]
            out.m_steps.resize(count + count / 4 + 1024);
        claimLineAhead(&out.m_steps[count]);
        out.m_steps[count++] = {ticks, static_cast<std::uint32_t>(region), timed, kind, record};
        timed = false;
    }

    [[gnu::always_inline]] void call(bool leaves, std::uint64_t region)
    {
        add(StepKind::Call, callRecord(leaves), region);
    }

    [[gnu::always_inline]] void event(const Event& event)
    {
        const bool lists = !event.attributes.empty() || event.record == Record::Metric;
        add(lists ? StepKind::WithLists : StepKind::Plain, event.record);
        claimLineAhead(&out.m_fields.emplace_back(event.fields));
        if (lists) {
            out.m_withLists.resize(std::max(out.m_withLists.size(), withLists + 1));
            out.m_withLists[withLists++] = event;
        }
    }

    DecodedChunk& out;
    std::size_t count = 0;
    std::size_t withLists = 0;
    std::uint64_t ticks = 0;
    bool timed = false;
};

void DecodedChunk::decode(const ChunkReader& chunk, LocalDefinitions& mappings)
{
    m_fields.clear();
    Recorder recorder{*this};
    Event event;
    m_end = decodeChunk(chunk, mappings, event, recorder);
    if (recorder.timed)
        recorder.add(StepKind::Time, Record::Unknown);
    m_stepCount = recorder.count;
}

} // namespace warpline::otf2
