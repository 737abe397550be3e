#include "model/index/build/lane_writer.h"

namespace warpline {
namespace {

constexpr std::uint64_t checkpointRecordsPerFunction = 32;

} // namespace

LaneWriter::LaneWriter(BuildContext& context)
    : m_context(context)
    , m_timeColumn(context.out)
    , m_codeColumn(context.out)
    , m_checkpoints(context.out)
    , m_totalsRows(context.out)
{
}

void LaneWriter::add(const LaneBatch& batch)
{
    m_functions.insert(m_functions.end(), batch.newFunctions.begin(), batch.newFunctions.end());
    m_totals.rows.resize(m_functions.size());
    if (batch.times.empty())
        return;
    writeColumns(batch.times, batch.codes);
    addUp(batch.times, batch.codes);
    m_tiles.add(batch.times, batch.codes, m_functions);
    m_written += batch.times.size();
    if (m_written - m_lastCheckpoint >= checkpointRecordsPerFunction * m_functions.size())
        writeCheckpoint();
}

void LaneWriter::writeColumns(Values times, Values codes)
{
    std::uint64_t depth = m_depth;
    for (std::size_t first = 0; first < times.size(); first += blockSize) {
        const std::size_t count = std::min(blockSize, times.size() - first);
        m_blockDepths.push_back(depth);
        std::uint64_t lowest = UINT64_MAX;
        std::uint64_t codeBits = 0;
#pragma GCC unroll 4
        for (const std::uint64_t code : codes.subspan(first, count)) {
            depth += 1 - 2 * (code & 1);
            lowest = std::min(lowest, depth);
            codeBits |= code;
        }
        m_lowestDepths.push_back(lowest);
        if (count == blockSize) {
            m_timeColumn.addBlock(&times[first], times[first], times[first + count - 1]);
            m_codeColumn.addBlock(&codes[first], 0, codeBits);
        } else {
            m_timeColumn.addBlock(times.subspan(first, count));
            m_codeColumn.addBlock(codes.subspan(first, count));
        }
    }
    m_depth = depth;
}

void LaneWriter::advanceTotals(Values times, Values codes)
{
    // A local copy lets the compiler keep the time and the top in registers.
    Totals totals = std::move(m_totals);
    for (std::size_t i = 0; i < times.size(); ++i)
        totals.advance(times[i], codes[i]);
    m_totals = std::move(totals);
}

void LaneWriter::addUp(Values times, Values codes)
{
    OverviewBuilder& overview = m_context.overviews.local();
    const unsigned shift = overview.reach(times.back());
    const std::uint64_t cells = (times.back() >> shift) - (m_totals.time >> shift) + 1;
    if ((cells + 1) * (m_functions.size() + 8) > times.size() / 2) {
        overview.add(m_totals.time, recordCode(m_totals.top, {}), times, codes, m_functions);
        advanceTotals(times, codes);
        return;
    }
    // With few cells and functions it is quicker to see how the totals grow from one cell's edge to the next.
    m_inOverview.resize(m_functions.size());
    for (std::uint32_t number = 0; number < m_functions.size(); ++number)
        m_inOverview[number] = m_totals.rows[number].exclusive;
    for (std::uint64_t start = m_totals.time; !times.empty();) {
        const std::uint64_t end = std::min(((start >> shift) + 1) << shift, times.back());
        const std::size_t count = std::ranges::upper_bound(times, end) - times.begin();
        advanceTotals(times.first(count), codes);
        for (std::uint32_t number = 0; number < m_functions.size(); ++number) {
            const std::uint64_t total = m_totals.at(number, end).exclusive;
            overview.addToCell(start, m_functions[number].group, total - std::exchange(m_inOverview[number], total));
        }
        times = times.subspan(count);
        codes = codes.subspan(count);
        start = end;
    }
}

void LaneWriter::writeCheckpoint()
{
    m_checkpoints.add({m_written, m_totals.time, m_totals.top, m_totalsRows.size(), m_functions.size()});
    for (std::uint32_t number = 0; number < m_functions.size(); ++number)
        m_totalsRows.add(m_totals.at(number, m_totals.time));
    m_lastCheckpoint = m_written;
}

LaneLayout LaneWriter::finish()
{
    if (m_lastCheckpoint != m_written)
        writeCheckpoint();
    SectionWriter& out = m_context.out;
    LaneLayout layout{m_timeColumn.finish(),
                      m_codeColumn.finish(),
                      writeColumn(out, m_blockDepths),
                      writeMinTree(out, std::move(m_lowestDepths)),
                      out.append(m_functions, Shelf::FirstFrame),
                      m_checkpoints.finish(),
                      m_totalsRows.finish()};
    m_tiles.finish(m_functions, out, layout);
    return layout;
}

} // namespace warpline
