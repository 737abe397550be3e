#include "model/index/build/sparse_tile.h"

namespace warpline {

void SparseTileAdder::setFunctions(std::span<const LaneFunction> functions)
{
    static_assert(groupCount <= 32);
    m_functions = functions;
    for (const LaneFunction& function : functions.subspan(m_groupBits.size()))
        m_groupBits.push_back(function.group == indexOf(Group::Idle) ? 0 : 1U << function.group);
    m_latestShares.resize(functions.size());
}

/// As one loop this is slower: each load would wait for the store before it.
void SparseTileAdder::add(SparseTile& tile, std::span<const CellShare> parts, std::uint32_t firstCell, unsigned shift)
{
    makeRoom(tile.shares, tile.used + parts.size());
    makeRoom(m_places, parts.size());
    std::uint32_t* place = m_places.data();
    std::uint64_t* latestShares = m_latestShares.data();
    const std::uint64_t stamp = m_stamp + firstCell;
    std::uint64_t used = tile.used;
    for (const CellShare& part : parts) {
        const std::uint64_t cell = (stamp + (part.cell >> shift)) << 32;
        std::uint64_t& latest = latestShares[part.function];
        const std::uint64_t fresh = cell | used;
        used += latest < cell;
        latest = chooseWithoutBranch(latest < cell, fresh, latest);
        *place++ = latest;
    }
    CellShare* shares = tile.shares.data();
    std::memset(shares + tile.used, 0, (used - tile.used) * sizeof(CellShare));
    place = m_places.data();
    for (const CellShare& part : parts) {
        CellShare& share = shares[*place++];
        share = {part.function, firstCell + (part.cell >> shift), share.time + part.time};
    }
    tile.used = used;
}

/// Makes the shares of earlier cells too old to be found, so that nothing is cleared between cells.
void SparseTileAdder::endHalf()
{
    m_stamp += tileCells;
    if (m_stamp + tileCells > UINT32_MAX) {
        std::ranges::fill(m_latestShares, 0);
        m_stamp = 1;
    }
}

std::uint32_t SparseTileAdder::leaderAmong(std::span<const CellShare> shares)
{
    makeRoom(m_contest, shares.size());
    Share* end = m_contest.data();
    for (const CellShare& share : shares) {
        *end = {share.function, m_functions[share.function].group, share.time};
        end += end->group != indexOf(Group::Idle);
    }
    return leadingShare({m_contest.data(), end}).function;
}

void SparseTileAdder::findLeaders(const SparseTile& tile, TileLeaders& leaders)
{
    const std::uint32_t* groupBits = m_groupBits.data();
    const CellShare* share = tile.shares.data();
    const CellShare* const end = share + tile.used;
    for (std::uint32_t cell = 0; cell < tileCells; ++cell) {
        const CellShare* const start = share;
        std::uint64_t busy = 0;
        std::uint64_t longest = 0;
        std::uint32_t function = 0;
        std::uint32_t groups = 0;
        do {
            const std::uint32_t bit = groupBits[share->function];
            const std::uint64_t time = chooseWithoutBranch(bit != 0, share->time, 0);
            function = chooseWithoutBranch(time > longest, share->function, function);
            longest = std::max(time, longest);
            busy += time;
            groups |= bit;
        } while (++share != end && share->cell == cell);
        // The longest function leads if it has most of the time, or if there is no other group.
        if ((groups & (groups - 1)) != 0 && longest * 2 < busy)
            function = leaderAmong({start, share});
        leaders.functions[cell] = function;
        leaders.busy[cell] = busy;
    }
}

} // namespace warpline
