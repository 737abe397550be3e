#include "model/index/build/lane_builder.h"

namespace warpline {
namespace {

constexpr std::size_t laneBatch = 1024;
constexpr std::uint64_t checkpointRecordsPerFunction = 32;

} // namespace

LaneBuilder::LaneBuilder(BuildContext& context)
    : m_context(context)
    , m_timeColumn(context.out)
    , m_codeColumn(context.out)
    , m_checkpoints(context.out)
    , m_totalsRows(context.out)
{
    m_totals.rows.resize(1);
}

std::uint32_t LaneBuilder::addFunction(FunctionId function)
{
    const auto number = static_cast<std::uint32_t>(m_functions.size());
    m_functions.push_back({function, static_cast<std::uint32_t>(m_context.useFunction(function))});
    m_totals.rows.emplace_back();
    if (m_functions.size() * 2 > m_slots.size()) {
        m_slots.assign(m_slots.size() * 4, {});
        m_slotMask = m_slots.size() - 1;
        for (std::uint32_t i = 1; i < number; ++i)
            slotOf(m_functions[i].id) = {m_functions[i].id, i};
    }
    slotOf(function) = {function, number};
    return number;
}

bool LaneBuilder::isOnStack(FunctionId function)
{
    advanceTotals(m_batched);
    return m_totals.rows[slotOf(function).number].active > 0;
}

void LaneBuilder::advanceTotals(std::size_t end)
{
    // A local copy lets the compiler keep the time and the top in registers.
    Totals totals = std::move(m_totals);
    for (std::size_t i = m_totalled; i < end; ++i)
        totals.advance(m_times[i], m_codes[i]);
    m_totals = std::move(totals);
    m_totalled = end;
}

void LaneBuilder::batchFull()
{
    if (m_batched < laneBatch) {
        m_times.resize(laneBatch);
        m_codes.resize(laneBatch);
        return;
    }
    writeBatch();
    if (m_written - m_lastCheckpoint >= checkpointRecordsPerFunction * m_functions.size())
        writeCheckpoint();
}

void LaneBuilder::writeBatch()
{
    if (m_batched == 0)
        return;
    const std::span<const std::uint64_t> times(m_times.data(), m_batched);
    const std::span<const std::uint64_t> codes(m_codes.data(), m_batched);
    std::uint64_t depth = m_lastDepth;
    for (std::size_t first = 0; first < times.size(); first += blockSize) {
        const std::size_t count = std::min(blockSize, times.size() - first);
        m_blockDepths.push_back(depth);
        std::uint64_t lowest = UINT64_MAX;
        std::uint64_t codeBits = 0;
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
    advanceTotals(m_batched);
    m_tiles.add(times, codes, m_functions);
    m_context.overviews.local().add(m_lastTime, m_lastCode, times, codes, m_functions);
    m_lastDepth = depth;
    m_lastTime = times.back();
    m_lastCode = codes.back();
    m_written += m_batched;
    m_batched = 0;
    m_totalled = 0;
}

void LaneBuilder::writeCheckpoint()
{
    m_checkpoints.add({m_written, m_totals.time, m_totals.top, m_totalsRows.size(), m_functions.size()});
    for (std::uint32_t number = 0; number < m_functions.size(); ++number)
        m_totalsRows.add(m_totals.at(number, m_totals.time));
    m_lastCheckpoint = m_written;
}

LaneLayout LaneBuilder::finish()
{
    writeBatch();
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
