// A tile's time by cell and function, as a row of all cells for each function that occurs.
//
// Most stretches of a run repeat a few functions. Rows then merge and compete in vector instructions, and a record
// costs one addition. Bytes: 2 KB a row.
#pragma once

#include "model/index/build/sparse_tile.h"

namespace warpline {

/// Which cells hold a record.
using BrokenCells = std::array<bool, tileCells>;

/// All records in one half of a tile.
struct HalfTileRecords {
    std::span<const std::uint64_t> times;
    const std::uint64_t* codes;
    std::uint32_t top; ///< Before the first.
    std::uint64_t start;
    unsigned level;
};

/// What the dense tiles of a lane share.
struct DenseTileScratch {
    std::vector<std::int64_t*> rowOf; ///< By function. All null between calls.
};

/// A half is filled at once. That fails if it takes too many rows, and leaves nonsense in that half.
class DenseTile {
public:
    void clear() { m_functions.clear(); }

    bool scan(const HalfTileRecords& records, std::uint32_t firstCell, BrokenCells& broken, DenseTileScratch& scratch);
    bool merge(const DenseTile& child, std::uint32_t firstCell);

    void findLeaders(std::span<const LaneFunction> functions, TileLeaders& leaders) const;

    /// Of the first `cells` cells.
    void listShares(std::uint32_t cells, SparseTile& out) const;

private:
    /// From about here on, a list of shares is quicker.
    static constexpr std::size_t mostRows = 48;

    /// A stride of a power of two would put a cell's rows in the same few cache sets.
    struct alignas(64) Row {
        std::array<std::int64_t, tileCells + 8> times;
    };

    /// Null if there are too many.
    std::int64_t* addRow(std::uint32_t function);

    std::vector<std::uint32_t> m_functions; ///< By row.
    std::vector<std::unique_ptr<Row>> m_rows; ///< Those past m_functions only keep their memory.
};

} // namespace warpline
