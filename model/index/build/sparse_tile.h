// A tile's time by cell and function, as a list of what occurs. Its cost does not grow with the number of functions.
#pragma once

#include "model/index/tiles.h"

namespace warpline {

struct CellShare {
    std::uint32_t function;
    std::uint32_t cell;
    std::uint64_t time;
};

/// For each cell, the top function of the top group, and the time of all groups but idle.
struct TileLeaders {
    std::array<std::uint64_t, tileCells> functions;
    std::array<std::uint64_t, tileCells> busy;
};

/// Each complete cell has a share at least, and one at most for each function. Idle time has shares too.
struct SparseTile {
    std::size_t used = 0;
    std::vector<CellShare> shares;
};

template <class T>
void makeRoom(std::vector<T>& values, std::size_t count)
{
    if (values.size() <= count)
        values.resize(count + count / 2 + 1);
}

/// The compiler would turn `?:` into a branch.
constexpr std::uint64_t chooseWithoutBranch(bool condition, std::uint64_t yes, std::uint64_t no)
{
    return no ^ ((yes ^ no) & -std::uint64_t{condition});
}

/// Fills the sparse tiles of one lane, half a tile at a time.
class SparseTileAdder {
public:
    void setFunctions(std::span<const LaneFunction> functions);

    /// `parts` come by cell. Each goes to the cell firstCell + (its own >> shift).
    void add(SparseTile& tile, std::span<const CellShare> parts, std::uint32_t firstCell, unsigned shift);
    void endHalf();

    void findLeaders(const SparseTile& tile, TileLeaders& leaders);

private:
    std::uint32_t leaderAmong(std::span<const CellShare> shares);

    std::span<const LaneFunction> m_functions;
    std::vector<std::uint64_t> m_latestShares; ///< By function: the stamp of a cell << 32 | its share there.
    std::uint64_t m_stamp = 1; ///< Of cell 0 of the tile that is being filled.
    std::vector<std::uint32_t> m_groupBits; ///< By function; 0 for idle time.
    std::vector<std::uint32_t> m_places;
    std::vector<Share> m_contest;
};

} // namespace warpline
