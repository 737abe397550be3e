#include "model/import/staging/event_feeder.h"

namespace warpline {
namespace {

std::optional<std::uint64_t> requestInNote(const Note& note, std::size_t place)
{
    return note.values[place] != 0 ? std::optional(note.values[place + 1]) : std::nullopt;
}

void describeStagedWork(OperationRow& row, const Note& note)
{
    const std::array fields{&row.kind,   &row.direction,  &row.bytes1,       &row.gridX,
                            &row.gridY,  &row.gridZ,      &row.blockX,       &row.blockY,
                            &row.blockZ, &row.registers1, &row.sharedBytes1, &row.duration};
    for (std::size_t i = 0; i < fields.size(); ++i)
        *fields[i] = note.values[i];
}

bool startsWithNote(std::span<const std::uint8_t> notes, NoteKind kind)
{
    return !notes.empty() && notes.front() == indexOf(kind);
}

} // namespace

EventFeeder::EventFeeder(LocationBuilder& builder, const Definitions& definitions, const Renumbering& ids,
                         bool hasCalls, bool hasWork)
    : m_builder(builder)
    , m_definitions(definitions)
    , m_ids(ids)
    , m_workBox(hasCalls ? Box::ExtraLane : Box::FirstFreeLane)
    , m_rangeBox(hasCalls || hasWork ? Box::ExtraLane : Box::FirstFreeLane)
{
}

void EventFeeder::feed(const EventHead& head, std::span<const std::uint8_t> notes, bool straddling)
{
    // A point at the very end of a call still belongs to it.
    closeBefore(head.span.start + (head.kind == EventKind::Point ? 0 : 1));
    m_builder.advanceTo(head.span.start);
    m_straddling = straddling;

    if (head.kind == EventKind::Point || head.kind == EventKind::End) {
        const auto ticket = head.kind == EventKind::Point && m_calls.empty() ? m_latestWork : std::nullopt;
        applyNotes(notes, Edge::Start, ticket);
        if (head.hasEndNotes)
            applyNotes(notes, Edge::End, ticket);
        if (head.kind == EventKind::End && m_calls.empty())
            m_builder.problem(ProblemKind::StrayLeave);
        else if (head.kind == EventKind::End)
            closeCall(startsWithNote(notes, NoteKind::TaskSwitch));
        return;
    }

    const FunctionId function = m_ids.function(head.function);
    Open open{head.kind == EventKind::Begin ? openEnded : head.span.end};
    if (head.hasEndNotes)
        open.notes.assign(notes.begin(), notes.end());
    // An annotation may well begin in one function and end in another.
    if (straddling && !head.mayOverlap && m_definitions[function].group != Group::Nvtx)
        m_builder.problem(ProblemKind::OverlappingCall, m_definitions[function].rawName);
    if (head.kind == EventKind::Begin || (head.kind == EventKind::Call && !straddling)) {
        if (startsWithNote(notes, NoteKind::Operation) && m_builder.depth() == 0)
            open.ticket = m_builder.beginWork({{.function = indexOf(function)}});
        else if (startsWithNote(notes, NoteKind::TaskSwitch))
            m_builder.resume(function);
        else
            m_builder.enter(function);
        applyNotes(notes, Edge::Start, m_calls.emplace_back(std::move(open)).ticket);
        return;
    }
    const Work work{{.kind = indexOf(OperationKind::Other), .function = indexOf(function)}};
    open.ticket = m_builder.beginWork(work, head.kind == EventKind::Work ? m_workBox : m_rangeBox);
    if (head.kind == EventKind::Work || !m_latestWork)
        m_latestWork = open.ticket;
    applyNotes(notes, Edge::Start, open.ticket);
    m_work.push_back(std::move(open));
    std::ranges::push_heap(m_work, std::greater{}, &Open::key);
}

void EventFeeder::closeBefore(std::int64_t time)
{
    for (;;) {
        const std::int64_t callEnd = m_calls.empty() ? openEnded : m_calls.back().end;
        const std::int64_t end = std::min(callEnd, m_work.empty() ? openEnded : m_work.front().end);
        if (end >= time)
            return;
        m_builder.advanceTo(end);
        if (end == callEnd)
            closeCall();
        else
            closeWork();
    }
}

void EventFeeder::closeCall(bool suspends)
{
    applyNotes(m_calls.back().notes, Edge::End, std::nullopt);
    if (const auto ticket = m_calls.back().ticket)
        m_builder.endWork(*ticket);
    else if (suspends)
        m_builder.suspend();
    else
        m_builder.leave(m_builder.topCall().function);
    m_calls.pop_back();
}

void EventFeeder::closeWork()
{
    std::ranges::pop_heap(m_work, std::greater{}, &Open::key);
    const Open& work = m_work.back();
    applyNotes(work.notes, Edge::End, work.ticket);
    m_builder.endWork(*work.ticket);
    if (m_latestWork == work.ticket)
        m_latestWork.reset();
    m_work.pop_back();
}

void EventFeeder::applyNotes(std::span<const std::uint8_t> notes, Edge edge, std::optional<std::uint64_t> ticket)
{
    if (notes.empty())
        return;
    decodeNotes(notes, [&](const Note& note) {
        if (note.edge == edge)
            applyNote(note, ticket);
        else if (edge == Edge::Start && note.kind == NoteKind::Collective && !ticket)
            m_builder.beginCollective();
    });
}

void EventFeeder::applyNote(const Note& note, std::optional<std::uint64_t> ticket)
{
    const auto& values = note.values;
    switch (note.kind) {
    case NoteKind::Fact:
        return m_builder.fact(static_cast<StringId>(values[0] >> 2), static_cast<ValueType>(values[0] & 3), values[1],
                              ticket);
    case NoteKind::Operation:
        if (ticket)
            describeStagedWork(m_builder.openWork(*ticket).row, note);
        return;
    case NoteKind::TaskSwitch:
        return;
    case NoteKind::BeginCopy: {
        const OperationRow row{.kind = indexOf(OperationKind::Copy),
                               .function = indexOf(m_ids.function(static_cast<FunctionId>(values[1]))),
                               .direction = values[2],
                               .bytes1 = values[3]};
        m_copies.emplace(values[0], m_builder.beginWork({row}, Box::None));
        return;
    }
    case NoteKind::EndCopy:
        if (const auto copy = m_copies.extract(values[0]))
            m_builder.endWork(copy.mapped());
        return;
    case NoteKind::Correlation:
        if (!ticket)
            m_builder.launch({static_cast<LaunchKind>(values[1]), values[0]});
        else if (LaunchKey& key = m_builder.openWork(*ticket).launch; !m_straddling && key.kind == LaunchKind::None)
            key = {static_cast<LaunchKind>(values[1]), values[0]};
        return;
    case NoteKind::Send:
    case NoteKind::Receive:
        return applyMessage(note);
    case NoteKind::Cancel:
        return m_builder.cancel(values[0]);
    case NoteKind::Collective:
        return ticket ? m_builder.endCollectiveOfWork(collectiveOf(note), *ticket)
                      : m_builder.endCollective(collectiveOf(note));
    case NoteKind::BeginCollective:
        return m_builder.beginCollective(requestInNote(note, 0));
    case NoteKind::EndCollective:
        return m_builder.endCollective(collectiveOf(note), requestInNote(note, 5));
    case NoteKind::BeginIo:
        return m_builder.beginIo({values[0], 0}, static_cast<StringId>(values[1]), static_cast<StringId>(values[2]));
    case NoteKind::EndIo:
        return m_builder.endIo({values[0], 0}, values[1]);
    case NoteKind::OneSided:
        return m_builder.oneSided(static_cast<OneSidedKind>(values[0]), rankOf(values[1]),
                                  static_cast<StringId>(values[2]), values[3]);
    case NoteKind::Sample:
        return m_builder.sample(m_ids.counter(static_cast<CounterId>(values[0])), values[1]);
    }
}

void EventFeeder::applyMessage(const Note& note)
{
    const auto& values = note.values;
    const MessageEnd end{static_cast<EndKind>(values[0]),
                         rankOf(values[1]),
                         m_ids.communicator(static_cast<CommunicatorId>(values[2])),
                         static_cast<std::uint32_t>(values[3]),
                         values[4],
                         values[5]};
    const bool sends = note.kind == NoteKind::Send;
    if (end.peer == ProcessId::None && end.kind != (sends ? EndKind::Completed : EndKind::Posted))
        m_builder.problem(ProblemKind::UndefinedReference, "the partner of a message");
    else if (sends)
        m_builder.send(end);
    else
        m_builder.receive(end);
}

ProcessId EventFeeder::rankOf(std::uint64_t value) const
{
    return value < m_definitions.processes.size() ? static_cast<ProcessId>(value) : ProcessId::None;
}

CollectivePart EventFeeder::collectiveOf(const Note& note) const
{
    const auto& values = note.values;
    return {static_cast<StringId>(values[0]), m_ids.communicator(static_cast<CommunicatorId>(values[1])),
            rankOf(values[2]), values[3], values[4]};
}

} // namespace warpline
