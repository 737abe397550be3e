// An entry is a point of the spool. A point has no use for the end of its span, so that holds the hook.
#include "model/export/convert/agenda.h"

#include <algorithm>

namespace warpline::convert {

AgendaWriter::AgendaWriter(Spool& spool)
    : m_spool(spool)
{
}

void AgendaWriter::add(const Slot& slot, Entry entry, std::initializer_list<std::uint64_t> values)
{
    if (m_bytes >= std::size_t{8} << 20)
        flush();
    Pending& pending = m_tracks[slot.track];
    const Span span{static_cast<std::int64_t>(slot.time), static_cast<std::int64_t>(slot.hook)};
    const EventHead* last = pending.heads.empty() ? nullptr : &pending.heads.back();
    if (!last || last->order + 1 != m_order || last->span.start != span.start || last->span.end != span.end) {
        pending.heads.push_back(
            {.span = span, .order = m_order++, .notesAt = static_cast<std::uint32_t>(pending.notes.size())});
        m_bytes += sizeof(EventHead);
    }
    std::array<std::uint8_t, longestNote> bytes{};
    std::uint8_t* const end = encodeNote(bytes.data(), static_cast<NoteKind>(entry), Edge::Start, values);
    pending.notes.insert(pending.notes.end(), bytes.data(), end);
    pending.heads.back().noteBytes += end - bytes.data();
    m_bytes += end - bytes.data();
}

void AgendaWriter::step(const Slot& slot, const Step& step)
{
    add(slot, Entry::Step,
        {indexOf(step.kind), step.id, step.blocking, indexOf(step.peer), step.object, step.detail, step.bytes,
         step.extra});
}

void AgendaWriter::fact(const Slot& slot, const FactValue& fact)
{
    add(slot, Entry::Fact, {indexOf(fact.name), indexOf(fact.type), fact.bits});
}

void AgendaWriter::work(const Slot& slot, const OperationRow& row)
{
    add(slot, Entry::Work,
        {row.duration, row.kind, row.direction, row.bytes1, row.gridX, row.gridY, row.gridZ, row.blockX, row.blockY,
         row.blockZ, row.registers1, row.sharedBytes1});
}

void AgendaWriter::link(const Slot& slot, std::uint64_t link, LocationId launcher, std::uint64_t launchTime)
{
    add(slot, Entry::Link, {link, indexOf(launcher), launchTime});
}

void AgendaWriter::flush()
{
    for (auto& [track, pending] : m_tracks)
        m_spool.addRun(track, pending.heads, pending.notes);
    m_tracks.clear();
    m_bytes = 0;
}

AgendaReader::AgendaReader(Spool& spool, TrackId track, LaneSink& sink)
    : m_merger(spool, spool.takeRuns(track))
    , m_sink(sink)
    , m_more(m_merger.next())
{
}

void AgendaReader::load(std::uint64_t time)
{
    m_now = time;
    m_held.clear();
    m_notes.clear();
    for (; m_more && static_cast<std::uint64_t>(m_merger.head().span.start) == time; m_more = m_merger.next()) {
        const auto notes = m_merger.notes();
        m_held.push_back({static_cast<std::uint64_t>(m_merger.head().span.end), m_notes.size(), notes.size()});
        m_notes.insert(m_notes.end(), notes.begin(), notes.end());
    }
    std::ranges::sort(m_held, {}, [](const Held& held) { return std::pair(held.hook, held.at); });
    playIn(hookFirst);
}

void AgendaReader::moveTo(std::uint64_t time, std::uint64_t top)
{
    if (m_now == time)
        return;
    playRest();
    while (m_more && static_cast<std::uint64_t>(m_merger.head().span.start) < time) {
        load(m_merger.head().span.start);
        playRest();
    }
    load(time);
    playIn(top);
}

std::size_t AgendaReader::firstOf(std::uint64_t hook) const
{
    return std::ranges::lower_bound(m_held, hook, {}, &Held::hook) - m_held.begin();
}

void AgendaReader::playIn(std::uint64_t hook)
{
    for (std::size_t i = firstOf(hook); i < m_held.size() && m_held[i].hook == hook && !m_held[i].played; ++i)
        play(m_held[i]);
}

void AgendaReader::playRest()
{
    std::ranges::sort(m_held, {}, &Held::at);
    for (Held& held : m_held) {
        if (!held.played)
            play(held);
    }
}

void AgendaReader::play(Held& held)
{
    held.played = true;
    decodeNotes(std::span(m_notes).subspan(held.at, held.bytes), [this](const Note& note) {
        const auto& v = note.values;
        if (static_cast<AgendaWriter::Entry>(note.kind) == AgendaWriter::Entry::Step) {
            m_sink.step(
                *m_now,
                {static_cast<StepKind>(v[0]), v[1], v[2] != 0, static_cast<ProcessId>(v[3]), v[4], v[5], v[6], v[7]});
        }
    });
}

void AgendaReader::describe(std::uint64_t hook, Opening& opening) const
{
    const auto take = [&opening](const Note& note) {
        const auto& v = note.values;
        switch (static_cast<AgendaWriter::Entry>(note.kind)) {
        case AgendaWriter::Entry::Fact:
            opening.facts.push_back({static_cast<StringId>(v[0]), static_cast<ValueType>(v[1]), v[2]});
            break;
        case AgendaWriter::Entry::Work:
            opening.work = {0, v[0], v[1], 0, 0, 0, v[2], v[3], v[4], v[5], v[6], v[7], v[8], v[9], v[10], v[11]};
            break;
        case AgendaWriter::Entry::Link:
            opening.link = v[0];
            opening.launcher = static_cast<LocationId>(v[1]);
            opening.launchTime = v[2];
            break;
        case AgendaWriter::Entry::Step:
            break;
        }
    };
    for (std::size_t i = firstOf(hook); i < m_held.size() && m_held[i].hook == hook; ++i)
        decodeNotes(std::span(m_notes).subspan(m_held[i].at, m_held[i].bytes), take);
}

} // namespace warpline::convert
