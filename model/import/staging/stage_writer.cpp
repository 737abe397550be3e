#include "model/import/staging/stage_writer.h"

#include "model/import/staging/stage.h"

namespace warpline {
namespace {

constexpr std::size_t stageWriterBytes = std::size_t{16} << 20;

/// Sums and differences of two such times cannot overflow, and the stage refuses a trace that spans them.
std::int64_t boundedTime(std::int64_t time)
{
    return std::clamp(time, -stagedTimeLimit, stagedTimeLimit);
}

} // namespace

StageWriter::StageWriter(Spool& spool)
    : m_spool(spool)
{
}

void StageWriter::add(TrackId track, const EventHead& head)
{
    if (m_bytes >= stageWriterBytes)
        flush();
    if (std::exchange(m_lastTrack, track) != track)
        m_last = &m_tracks[track];
    EventHead& added = m_last->heads.emplace_back(head);
    added.span.start = boundedTime(head.span.start);
    added.span.end = std::max(added.span.start, boundedTime(head.span.end));
    added.notesAt = static_cast<std::uint32_t>(m_last->notes.size());
    m_bytes += sizeof head;
}

void StageWriter::note(NoteKind kind, Edge edge, std::initializer_list<std::uint64_t> values)
{
    std::array<std::uint8_t, longestNote> bytes; // NOLINT(cppcoreguidelines-pro-type-member-init): written below
    std::uint8_t* const last = encodeNote(bytes.data(), kind, edge, values);
    m_last->notes.insert(m_last->notes.end(), bytes.data(), last);
    m_bytes += last - bytes.data();
    EventHead& head = m_last->heads.back();
    head.noteBytes += last - bytes.data();
    head.needsFirstLane |= kind != NoteKind::Fact && kind != NoteKind::Sample;
    head.hasEndNotes |= edge == Edge::End;
}

void StageWriter::call(TrackId track, FunctionId function, Span span, std::uint64_t order)
{
    add(track, {.span = span, .order = order, .function = function, .kind = EventKind::Call});
}

void StageWriter::begin(TrackId track, FunctionId function, std::int64_t time, std::uint64_t order)
{
    add(track, {.span = {time, time}, .order = order, .function = function, .kind = EventKind::Begin});
}

void StageWriter::end(TrackId track, std::int64_t time, std::uint64_t order)
{
    add(track, {.span = {time, time}, .order = order, .kind = EventKind::End});
}

void StageWriter::range(TrackId track, FunctionId function, Span span, std::uint64_t order)
{
    add(track, {.span = span, .order = order, .function = function, .kind = EventKind::Range});
}

void StageWriter::work(TrackId track, const OperationRow& row, Span span, std::uint64_t order)
{
    const auto function = static_cast<FunctionId>(row.function);
    add(track, {.span = span, .order = order, .function = function, .kind = EventKind::Work});
    asWork(row);
}

void StageWriter::asWork(const OperationRow& row)
{
    note(NoteKind::Operation, Edge::Start,
         {row.kind, row.direction, row.bytes1, row.gridX, row.gridY, row.gridZ, row.blockX, row.blockY, row.blockZ,
          row.registers1, row.sharedBytes1, row.duration});
}

void StageWriter::taskSwitch()
{
    note(NoteKind::TaskSwitch, Edge::Start, {});
}

void StageWriter::beginCopy(std::uint64_t key, const OperationRow& row)
{
    note(NoteKind::BeginCopy, Edge::Start, {key, row.function, row.direction, row.bytes1});
}

void StageWriter::endCopy(std::uint64_t key)
{
    note(NoteKind::EndCopy, Edge::Start, {key});
}

void StageWriter::point(TrackId track, std::int64_t time, std::uint64_t order)
{
    add(track, {.span = {time, time}, .order = order, .kind = EventKind::Point});
}

void StageWriter::fact(StringId name, ValueType type, std::uint64_t value)
{
    note(NoteKind::Fact, Edge::Start, {indexOf(name) << 2 | indexOf(type), value});
}

void StageWriter::correlation(std::uint64_t id)
{
    launch({LaunchKind::Correlation, id});
}

void StageWriter::launch(LaunchKey key)
{
    note(NoteKind::Correlation, Edge::Start, {key.value, indexOf(key.kind)});
}

void StageWriter::needRank(ProcessId rank)
{
    if (indexOf(rank) < rankLimit)
        m_ranks = std::max<std::uint32_t>(m_ranks, indexOf(rank) + 1);
}

void StageWriter::message(NoteKind kind, const MessageEnd& end, Edge edge)
{
    needRank(end.peer);
    note(kind, edge,
         {indexOf(end.kind), indexOf(end.peer), indexOf(end.communicator), end.tag, end.bytes, end.request});
}

void StageWriter::send(const MessageEnd& end, Edge edge)
{
    message(NoteKind::Send, end, edge);
}

void StageWriter::receive(const MessageEnd& end, Edge edge)
{
    message(NoteKind::Receive, end, edge);
}

void StageWriter::cancel(std::uint64_t request)
{
    note(NoteKind::Cancel, Edge::End, {request});
}

void StageWriter::collective(const CollectivePart& part)
{
    needRank(part.root);
    note(NoteKind::Collective, Edge::End,
         {indexOf(part.operation), indexOf(part.communicator), indexOf(part.root), part.sent, part.received});
}

void StageWriter::beginCollective(std::optional<std::uint64_t> request)
{
    note(NoteKind::BeginCollective, Edge::Start, {request.has_value(), request.value_or(0)});
}

void StageWriter::endCollective(const CollectivePart& part, std::optional<std::uint64_t> request)
{
    needRank(part.root);
    note(NoteKind::EndCollective, Edge::End,
         {indexOf(part.operation), indexOf(part.communicator), indexOf(part.root), part.sent, part.received,
          request.has_value(), request.value_or(0)});
}

void StageWriter::beginIo(std::uint64_t key, StringId file, StringId operation)
{
    note(NoteKind::BeginIo, Edge::Start, {key, indexOf(file), indexOf(operation)});
}

void StageWriter::endIo(std::uint64_t key, std::uint64_t bytes)
{
    note(NoteKind::EndIo, Edge::End, {key, bytes});
}

void StageWriter::oneSided(OneSidedKind kind, ProcessId peer, StringId window, std::uint64_t bytes)
{
    needRank(peer);
    note(NoteKind::OneSided, Edge::Start, {indexOf(kind), indexOf(peer), indexOf(window), bytes});
}

void StageWriter::sample(CounterId counter, std::uint64_t value)
{
    note(NoteKind::Sample, Edge::Start, {indexOf(counter), value});
}

void StageWriter::copy(TrackId track, const EventHead& head, std::span<const std::uint8_t> notes)
{
    add(track, head);
    m_last->heads.back().noteBytes = static_cast<std::uint32_t>(notes.size());
    m_last->notes.insert(m_last->notes.end(), notes.begin(), notes.end());
    m_bytes += notes.size();
}

void StageWriter::flush()
{
    for (auto& [track, pending] : m_tracks)
        m_spool.addRun(track, pending.heads, pending.notes);
    m_spool.needRanks(m_ranks);
    m_tracks.clear();
    m_lastTrack = TrackId::None;
    m_bytes = 0;
}

} // namespace warpline
