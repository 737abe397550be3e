#include "model/import/staging/spool.h"

#include "model/trace/errors.h"

#include <fcntl.h>

#include <cstring>

namespace warpline {
namespace {

constexpr std::size_t runBufferBytes = std::size_t{32} << 10;

} // namespace

Spool::Spool(const std::filesystem::path& path, ThrowAdvice throwAdvice)
try : m_file(path, O_RDWR | O_CREAT | O_TRUNC), m_throwAdvice(throwAdvice) {
    std::filesystem::remove(path);
} catch (const Error& error) {
    throwAdvice(error);
}

void Spool::addRun(TrackId track, std::span<EventHead> heads, std::span<const std::uint8_t> notes)
{
    if (!std::ranges::is_sorted(heads, {}, &EventHead::key))
        std::ranges::stable_sort(heads, {}, &EventHead::key);
    SpoolRun run{.bytes = heads.size_bytes() + notes.size(), .events = heads.size(), .span = heads.front().span};
    run.offset = m_size.fetch_add(run.bytes);
    std::vector<std::byte> bytes(run.bytes);
    std::byte* out = bytes.data();
    for (const EventHead& head : heads) {
        run.span.end = std::max(run.span.end, head.span.end);
        run.kinds |= 1U << indexOf(head.kind);
        out = std::ranges::copy(std::as_bytes(std::span(&head, 1)), out).out;
        out = std::ranges::copy(std::as_bytes(notes.subspan(head.notesAt, head.noteBytes)), out).out;
    }
    try {
        m_file.write(run.offset, bytes);
    } catch (const Error& error) {
        m_throwAdvice(error);
    }
    const std::scoped_lock lock(m_mutex);
    m_runs[track].push_back(run);
}

std::vector<SpoolRun> Spool::takeRuns(TrackId track)
{
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_runs[track], {});
}

void Spool::needRanks(std::uint32_t ranks)
{
    const std::scoped_lock lock(m_mutex);
    m_ranks = std::max(m_ranks, ranks);
}

RunMerger::RunMerger(const Spool& spool, std::vector<SpoolRun> runs)
    : m_file(spool.file())
    , m_waiting(std::move(runs))
{
    std::ranges::sort(m_waiting, std::greater{}, [](const SpoolRun& run) { return run.span.start + run.shift; });
}

bool RunMerger::next()
{
    const auto keyOf = [](const std::unique_ptr<Cursor>& cursor) { return cursor->head.key(); };
    const auto push = [&](std::unique_ptr<Cursor> cursor) {
        m_heap.push_back(std::move(cursor));
        std::ranges::push_heap(m_heap, std::greater{}, keyOf);
    };
    const auto wakesBy = [&](const Cursor& cursor) {
        return !m_waiting.empty() && m_waiting.back().span.start + m_waiting.back().shift <= cursor.head.span.start;
    };

    if (m_current && advance(*m_current)) {
        if (!wakesBy(*m_current) && (m_heap.empty() || keyOf(m_current) <= keyOf(m_heap.front())))
            return true;
        push(std::move(m_current));
    }
    for (; m_heap.empty() ? !m_waiting.empty() : wakesBy(*m_heap.front()); m_waiting.pop_back()) {
        auto cursor = std::make_unique<Cursor>(Cursor{m_waiting.back()});
        advance(*cursor);
        push(std::move(cursor));
    }
    m_current.reset();
    if (m_heap.empty())
        return false;
    std::ranges::pop_heap(m_heap, std::greater{}, keyOf);
    m_current = std::move(m_heap.back());
    m_heap.pop_back();
    return true;
}

bool RunMerger::advance(Cursor& cursor) const
{
    if (cursor.rest.events == 0)
        return false;
    --cursor.rest.events;
    EventHead& head = cursor.head;
    need(cursor, sizeof head);
    std::memcpy(&head, &cursor.buffer[cursor.used], sizeof head);
    cursor.used += sizeof head;
    need(cursor, head.noteBytes);
    cursor.used += head.noteBytes;
    head.span = {head.span.start + cursor.rest.shift, head.span.end + cursor.rest.shift};
    return true;
}

void RunMerger::need(Cursor& cursor, std::size_t bytes) const
{
    std::vector<std::uint8_t>& buffer = cursor.buffer;
    const std::size_t left = buffer.size() - cursor.used;
    if (left >= bytes)
        return;
    const std::size_t more = std::min<std::uint64_t>(std::max(bytes, runBufferBytes) - left, cursor.rest.bytes);
    std::shift_left(buffer.begin(), buffer.end(), static_cast<std::ptrdiff_t>(std::exchange(cursor.used, 0)));
    buffer.resize(left + more);
    m_file.read(cursor.rest.offset, std::span(buffer).subspan(left));
    cursor.rest.offset += more;
    cursor.rest.bytes -= more;
}

} // namespace warpline
