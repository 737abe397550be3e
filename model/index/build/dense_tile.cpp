#include "model/index/build/dense_tile.h"

#include "model/index/storage/vectorised.h"

namespace warpline {
namespace {

constexpr std::size_t halfTileCells = tileCells / 2;

/// Signed, because vector instructions compare only those.
struct CellContest {
    std::array<std::int64_t, tileCells> total{};
    std::array<std::int64_t, tileCells> longest{};
    std::array<std::int64_t, tileCells> leader{};
};

WARPLINE_VECTORISED void addCellPairs(const std::int64_t* __restrict pairs, std::int64_t* __restrict sums)
{
    for (std::size_t cell = 0; cell < halfTileCells; ++cell)
        sums[cell] = pairs[2 * cell] + pairs[2 * cell + 1];
}

/// In masks: with `?:` or std::max, the compiler would store on a condition and use no vectors.
[[gnu::always_inline]] inline void enterCell(CellContest& contest, std::size_t cell, std::int64_t time,
                                             std::int64_t function)
{
    const std::int64_t lead = contest.longest[cell] - time;
    const std::int64_t wins = lead >> 63;
    contest.total[cell] += time;
    contest.leader[cell] ^= (contest.leader[cell] ^ function) & wins;
    contest.longest[cell] -= lead & wins;
}

WARPLINE_VECTORISED void enterFunctionRow(CellContest& __restrict contest, const std::int64_t* __restrict times,
                                          std::int64_t function)
{
    for (std::size_t cell = 0; cell < tileCells; ++cell)
        enterCell(contest, cell, times[cell], function);
}

WARPLINE_VECTORISED void enterGroupContest(CellContest& __restrict contest, const CellContest& __restrict group)
{
    for (std::size_t cell = 0; cell < tileCells; ++cell)
        enterCell(contest, cell, group.total[cell], group.leader[cell]);
}

} // namespace

std::int64_t* DenseTile::addRow(std::uint32_t function)
{
    if (m_functions.size() == mostRows)
        return nullptr;
    if (m_functions.size() == m_rows.size())
        m_rows.push_back(std::make_unique<Row>());
    auto& times = m_rows[m_functions.size()]->times;
    times.fill(0);
    m_functions.push_back(function);
    return times.data();
}

bool DenseTile::scan(const HalfTileRecords& records, std::uint32_t firstCell, BrokenCells& broken,
                     DenseTileScratch& scratch)
{
    std::int64_t** const rowOf = scratch.rowOf.data();
    for (std::size_t i = 0; i < m_functions.size(); ++i)
        rowOf[m_functions[i]] = m_rows[i]->times.data();
    const auto rowFor = [&](std::uint32_t function) {
        if (!rowOf[function]) [[unlikely]]
            rowOf[function] = addRow(function);
        return rowOf[function];
    };

    // A record adds the time since the one before it, within its own cell. Then each cell gets its last stretch.
    const auto [times, codes, top, start, level] = records;
    const std::uint64_t width = std::uint64_t{1} << level;
    const std::uint64_t origin = start - firstCell * width;
    std::array<std::uint32_t, tileCells> lastRecords1{};
    std::int64_t* row = rowFor(top);
    std::uint64_t before = 0;
    for (std::uint32_t i = 0; i < times.size() && row; ++i) {
        const std::uint64_t time = times[i] - origin;
        const std::uint64_t cell = time >> level;
        std::int64_t* const next = rowFor(topOf(codes[i]));
        row[cell] += static_cast<std::int64_t>(std::min(time - before, time & (width - 1)));
        lastRecords1[cell] = i + 1;
        before = time;
        row = next;
    }
    const bool fits = row != nullptr;
    row = rowOf[top];
    for (std::uint32_t cell = firstCell; fits && cell < firstCell + halfTileCells; ++cell) {
        const std::uint32_t last1 = lastRecords1[cell];
        broken[cell] = last1 != 0;
        if (last1 != 0)
            row = rowOf[topOf(codes[last1 - 1])];
        row[cell] += static_cast<std::int64_t>(last1 != 0 ? width - (times[last1 - 1] & (width - 1)) : width);
    }
    for (const std::uint32_t function : m_functions)
        rowOf[function] = nullptr;
    return fits;
}

bool DenseTile::merge(const DenseTile& child, std::uint32_t firstCell)
{
    for (std::size_t i = 0; i < child.m_functions.size(); ++i) {
        const std::size_t own = std::ranges::find(m_functions, child.m_functions[i]) - m_functions.begin();
        if (own == m_functions.size() && !addRow(child.m_functions[i]))
            return false;
        addCellPairs(child.m_rows[i]->times.data(), m_rows[own]->times.data() + firstCell);
    }
    return true;
}

void DenseTile::findLeaders(std::span<const LaneFunction> functions, TileLeaders& leaders) const
{
    std::uint32_t groups = 0;
    for (const std::uint32_t function : m_functions)
        groups |= 1U << functions[function].group;
    alignas(64) CellContest all;
    for (groups &= ~(1U << indexOf(Group::Idle)); groups != 0; groups &= groups - 1) {
        alignas(64) CellContest group;
        for (std::size_t i = 0; i < m_functions.size(); ++i) {
            if (std::cmp_equal(functions[m_functions[i]].group, std::countr_zero(groups)))
                enterFunctionRow(group, m_rows[i]->times.data(), m_functions[i]);
        }
        enterGroupContest(all, group);
    }
    std::ranges::copy(all.leader, leaders.functions.begin());
    std::ranges::copy(all.total, leaders.busy.begin());
}

void DenseTile::listShares(std::uint32_t cells, SparseTile& out) const
{
    makeRoom(out.shares, cells * m_functions.size());
    CellShare* share = out.shares.data();
    for (std::uint32_t cell = 0; cell < cells; ++cell) {
        for (std::size_t i = 0; i < m_functions.size(); ++i) {
            *share = {m_functions[i], cell, static_cast<std::uint64_t>(m_rows[i]->times[cell])};
            share += share->time != 0;
        }
    }
    out.used = share - out.shares.data();
}

} // namespace warpline
