#include "model/index/build/lane_cropper.h"

namespace warpline {
namespace {

/// 1 for a suspension, -1 for a resumption.
constexpr std::int64_t suspensionsOf(std::uint64_t code)
{
    return (kindOf(code) == RecordKind::Suspend) - (kindOf(code) == RecordKind::Resume);
}

} // namespace

LaneCropper::LaneCropper(KeptRange range, LaneWriter& writer)
    : m_range(range)
    , m_writer(writer)
    , m_suspended(1)
{
}

void LaneCropper::add(const LaneBatch& batch)
{
    m_out.newFunctions.insert(m_out.newFunctions.end(), batch.newFunctions.begin(), batch.newFunctions.end());
    m_suspended.resize(m_suspended.size() + batch.newFunctions.size());
    makeRoom(m_stack, m_depth + batch.times.size());
    std::size_t first = 0;
    for (const std::size_t place : batch.pins) {
        take(batch, std::exchange(first, place), place);
        pin();
    }
    take(batch, first, batch.times.size());
    m_taken += batch.times.size();
}

void LaneCropper::take(const LaneBatch& batch, std::size_t first, std::size_t last)
{
    const std::uint64_t* times = batch.times.data();
    const std::uint64_t* codes = batch.codes.data();
    Record* const stack = m_stack.data();
    const std::uint64_t firstNumber1 = m_taken + 1;
    for (std::size_t i = first; i < last; ++i) {
        // Far from the range, this loop only follows the stack. Enter and leave alternate at random: no branch on that.
        const std::uint64_t calmUntil = !m_begun ? m_range.from : times[i] > m_range.to ? UINT64_MAX : 0;
        const std::size_t calmDepth = std::max<std::size_t>(m_keptDepth, 1);
        std::size_t depth = m_depth;
        for (; i < last && depth > 0 && times[i] < calmUntil && suspensionsOf(codes[i]) == 0; ++i) {
            const std::size_t next = depth + 1 - 2 * (codes[i] & 1);
            if (next < calmDepth)
                break;
            stack[depth] = {times[i], codes[i], firstNumber1 + i};
            depth = next;
        }
        m_depth = depth;
        if (i < last)
            takeWithCare({times[i], codes[i], firstNumber1 + i});
    }
}

void LaneCropper::takeWithCare(Record record)
{
    if (!m_begun && record.time >= m_range.from)
        beginRange();
    if (pushes(record.code)) {
        m_stack[m_depth++] = record;
        m_suspended[topOf(record.code)] += suspensionsOf(record.code);
        if (m_range.contains(record.time) || record.number1 == 1)
            keepStack();
        return;
    }
    const Record opening = m_stack[--m_depth];
    m_suspended[topOf(opening.code)] += suspensionsOf(record.code);
    if (m_depth < m_keptDepth) {
        m_keptDepth = m_depth;
        keep(record);
    } else if (m_depth == 0 && suspensionsOf(opening.code) == 0 && suspensionsOf(record.code) == 0) {
        m_lastOuterCall = {opening, record};
    }
}

void LaneCropper::pin()
{
    // Without the stretch that began it, a resumed call would end once more than it began.
    const auto unkept = std::span(m_stack).first(m_depth).subspan(m_keptDepth);
    if (std::ranges::any_of(unkept, [](const Record& record) { return suspensionsOf(record.code) != 0; }))
        return;
    keepStack();
    if (!m_begun && ++m_earlyPins == tiesBesideRange)
        forgetEarlyCalls();
}

void LaneCropper::keepStack()
{
    for (; m_keptDepth < m_depth; ++m_keptDepth)
        keep(m_stack[m_keptDepth]);
}

void LaneCropper::keep(Record record)
{
    m_lastOuterCall.clear();
    if (m_begun)
        write(record);
    else
        m_early.push_back(record);
}

void LaneCropper::forgetEarlyCalls()
{
    // A call that ends among the older records has lost its callees by then, so its opening lies right before.
    std::size_t count = 0;
    for (const Record record : std::span(m_early).first(m_olderEarly)) {
        if (!pushes(record.code) && m_early[count - 1].number1 != 1)
            --count;
        else
            m_early[count++] = record;
    }
    m_early.erase(m_early.begin() + count, m_early.begin() + m_olderEarly);
    m_olderEarly = m_early.size();
    m_earlyPins = 0;
}

void LaneCropper::beginRange()
{
    keepStack();
    m_begun = true;
    std::uint32_t top = 0;
    for (const Record record : std::exchange(m_early, {})) {
        m_suspended[pushes(record.code) ? topOf(record.code) : top] -= suspensionsOf(record.code);
        top = topOf(record.code);
        write(record);
    }
    // A suspended task's calls are open, and count in the range. Each gets a stretch of no length before it.
    for (std::uint32_t function = 1; function < m_suspended.size(); ++function) {
        const bool lacking = m_suspended[function] > 0;
        for (std::int64_t count = std::abs(m_suspended[function]); count > 0; --count) {
            write({m_range.from - 1, recordCode(function, lacking ? RecordKind::Enter : RecordKind::Resume), 0});
            write({m_range.from - 1, recordCode(top, lacking ? RecordKind::Suspend : RecordKind::Leave), 0});
            m_lastOuterCall.clear();
        }
    }
}

void LaneCropper::write(Record record)
{
    ++m_written;
    if (record.number1 != 0)
        m_calls.keep(record.number1, m_written);
    m_out.times.push_back(record.time);
    m_out.codes.push_back(record.code);
    if (m_out.times.size() == laneBatchRecords) {
        m_writer.add(m_out);
        m_out.resize(0);
        m_out.newFunctions.clear();
    }
}

KeptNumbers LaneCropper::finish()
{
    for (const Record record : std::exchange(m_lastOuterCall, {}))
        keep(record);
    if (!m_begun)
        beginRange();
    m_writer.add(m_out);
    return std::move(m_calls);
}

} // namespace warpline
