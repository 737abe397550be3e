// Builds a lane's tiles while its records stream by, looking 2,560 records ahead.
//
// It walks the tree of tiles depth first. A tile with few records is scanned straight into its parent's cells; a
// stored tile hands its whole histograms upward. Merging only the winners would colour a fifth of the cells wrongly.
// A tile is dense until it meets too many functions, and sparse from then on.
// Cost: on a lane of 1,000 functions, each record's time passes through about four shares on its way up.
#pragma once

#include "model/index/build/dense_tile.h"

namespace warpline {

class TileBuilder {
public:
    void add(std::span<const std::uint64_t> times, std::span<const std::uint64_t> codes,
             std::span<const LaneFunction> functions);
    void finish(std::span<const LaneFunction> functions, SectionWriter& out, LaneLayout& layout);

private:
    struct OpenTile {
        unsigned level = 0;
        std::uint64_t index = 0;
        std::uint32_t cells = 0; ///< How many are complete.
        bool isDense = true;
        DenseTile dense;
        SparseTile sparse;
        BrokenCells broken{};
    };

    struct StoredTile {
        std::uint64_t key;
        std::size_t firstRun;
        std::size_t runs;
    };

    void advance(bool atEnd);
    void open(unsigned level, std::uint64_t index);
    static void makeSparse(OpenTile& tile);
    bool scanDenseHalf(OpenTile& tile, bool atEnd);
    bool scanHalf(OpenTile& tile, bool atEnd);
    void close(bool atEnd);
    void mergeInto(OpenTile& parent, OpenTile& tile);
    void store(const OpenTile& tile);
    TileStore write(std::span<const StoredTile> tiles, SectionWriter& out, Shelf shelf) const;

    std::span<const LaneFunction> m_functions;
    std::vector<std::uint64_t> m_times;
    std::vector<std::uint64_t> m_codes;
    std::size_t m_next = 0;
    std::uint64_t m_firstTime = 0;
    std::uint64_t m_now = 0;
    std::uint32_t m_top = 0;
    bool m_scanning = false;
    unsigned m_halvesToSkip = 0;
    DenseTileScratch m_denseScratch;
    SparseTileAdder m_adder;
    std::vector<CellShare> m_pieces;
    std::vector<OpenTile> m_path; ///< From the root down; those past m_depth only keep their memory.
    std::size_t m_depth = 0;
    std::vector<StoredTile> m_stored;
    std::vector<std::uint64_t> m_runs;
};

} // namespace warpline
