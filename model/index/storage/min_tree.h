// Finds the nearest value below a bound in O(log n). One column holds the values, then the minima of each 16 of
// them, and so on up to a single one.
#pragma once

#include "model/index/storage/column.h"

#include <optional>

namespace warpline {

struct MinTree {
    std::uint64_t size = 0;
    Column levels;
};

MinTree writeMinTree(SectionWriter& out, std::vector<std::uint64_t> values);

class MinTreeReader {
public:
    MinTreeReader(const Sections& sections, MinTree tree);

    /// The first index from `first` on whose value is below `bound`.
    std::optional<std::uint64_t> firstBelow(std::uint64_t bound, std::uint64_t first) const;

    /// The last index before `end` whose value is below `bound`.
    std::optional<std::uint64_t> lastBelow(std::uint64_t bound, std::uint64_t end) const;

private:
    struct Level {
        std::uint64_t offset;
        std::uint64_t size;
    };

    std::optional<std::uint64_t> firstBelow(Level level, std::uint64_t bound, std::uint64_t first) const;
    std::optional<std::uint64_t> lastBelow(Level level, std::uint64_t bound, std::uint64_t end) const;

    ColumnReader m_values;
    std::uint64_t m_size;
};

} // namespace warpline
