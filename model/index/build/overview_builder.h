// Adds up the time of all lanes by group, on a grid that doubles its cells' width whenever the run outgrows it.
#pragma once

#include "model/index/layout.h"

namespace warpline {

/// Each thread fills its own.
class OverviewBuilder {
public:
    /// `code` is that of the record before these, at `time`.
    void add(std::uint64_t time, std::uint64_t code, std::span<const std::uint64_t> times,
             std::span<const std::uint64_t> codes, std::span<const LaneFunction> functions);

    /// Makes room up to `time`, and returns how many low bits of a time lie within a cell.
    unsigned reach(std::uint64_t time);
    /// `instant` is any in the cell, and has been reached.
    void addToCell(std::uint64_t instant, std::uint32_t group, std::uint64_t time)
    {
        m_cells[instant >> m_shift][group] += time;
    }

    void merge(OverviewBuilder& other);
    OverviewLayout finish(SectionWriter& out, std::uint64_t duration);

    void serialize(auto& archive) { archive(m_shift, m_cells, m_coverSteps); }

private:
    static constexpr std::uint64_t cellCount = 8192;
    using Cell = std::array<std::uint64_t, groupCount>;

    void widenTo(unsigned shift);
    void settleCover();

    unsigned m_shift = 0;
    std::vector<Cell> m_cells{cellCount};
    std::vector<Cell> m_coverSteps{cellCount}; ///< The change in the number of stretches that cover a whole cell.
};

} // namespace warpline
