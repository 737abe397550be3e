// Builds a lane's tiles while its records stream by, looking 2,048 records ahead.
//
// It walks the tree of tiles depth first. A tile with few records is scanned straight into its parent's cells; a
// stored tile hands its whole histograms upward. Merging only the winners would colour a fifth of the cells wrongly.
#pragma once

#include "model/index/tiles.h"

#include <bitset>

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
        std::size_t cells = 0; ///< How many are complete.
        std::array<std::uint32_t, tileCells + 1> starts{}; ///< Of each cell's shares.
        std::vector<Share> shares;
        std::bitset<tileCells> broken;
    };

    struct StoredTile {
        std::uint64_t key;
        std::size_t firstRun;
        std::size_t runs;
    };

    void advance(bool atEnd);
    void open(unsigned level, std::uint64_t index);
    bool scanHalf(OpenTile& tile, bool atEnd);
    void endCell(OpenTile& tile);
    void close();
    void store(const OpenTile& tile);
    TileStore write(std::span<const StoredTile> tiles, SectionWriter& out, Shelf shelf) const;

    std::span<const LaneFunction> m_functions;
    std::vector<std::uint64_t> m_times;
    std::vector<std::uint64_t> m_codes;
    std::size_t m_next = 0;
    std::uint64_t m_now = 0;
    std::uint32_t m_top = 0;
    bool m_scanning = false;
    TimeHistogram m_histogram;
    std::vector<OpenTile> m_path; ///< From the root down; those past m_depth only keep their memory.
    std::size_t m_depth = 0;
    std::vector<StoredTile> m_stored;
    std::vector<std::uint64_t> m_runs;
};

} // namespace warpline
