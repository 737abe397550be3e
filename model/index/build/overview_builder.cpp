#include "model/index/build/overview_builder.h"

namespace warpline {

void OverviewBuilder::add(std::uint64_t time, std::uint64_t code, std::span<const std::uint64_t> times,
                          std::span<const std::uint64_t> codes, std::span<const LaneFunction> functions)
{
    if (times.empty())
        return;
    reach(times.back());
    const unsigned shift = m_shift;
    Cell* cells = m_cells.data();
    for (std::size_t i = 0; i < times.size(); ++i) {
        const std::uint32_t group = functions[topOf(code)].group;
        const std::uint64_t end = times[i];
        const std::uint64_t first = time >> shift;
        const std::uint64_t last = end >> shift;
        if (first == last) {
            cells[first][group] += end - time;
        } else {
            cells[first][group] += ((first + 1) << shift) - time;
            cells[last][group] += end - (last << shift);
            ++m_coverSteps[first + 1][group];
            --m_coverSteps[last][group];
        }
        time = end;
        code = codes[i];
    }
}

void OverviewBuilder::settleCover()
{
    Cell cover{};
    for (std::size_t cell = 0; cell < cellCount; ++cell) {
        for (std::size_t group = 0; group < groupCount; ++group) {
            cover[group] += std::exchange(m_coverSteps[cell][group], 0);
            m_cells[cell][group] += cover[group] << m_shift;
        }
    }
}

unsigned OverviewBuilder::reach(std::uint64_t time)
{
    const unsigned needed = std::bit_width(time / cellCount);
    if (needed > m_shift)
        widenTo(needed);
    return m_shift;
}

void OverviewBuilder::widenTo(unsigned shift)
{
    settleCover();
    for (std::size_t cell = 1; cell < cellCount && shift > m_shift; ++cell) {
        for (std::size_t group = 0; group < groupCount; ++group)
            m_cells[cell >> (shift - m_shift)][group] += std::exchange(m_cells[cell][group], 0);
    }
    m_shift = shift;
}

void OverviewBuilder::merge(OverviewBuilder& other)
{
    widenTo(std::max(m_shift, other.m_shift));
    other.widenTo(m_shift);
    for (std::size_t cell = 0; cell < cellCount; ++cell) {
        for (std::size_t group = 0; group < groupCount; ++group)
            m_cells[cell][group] += other.m_cells[cell][group];
    }
}

OverviewLayout OverviewBuilder::finish(SectionWriter& out, std::uint64_t duration)
{
    reach(duration);
    settleCover();
    OverviewLayout layout{m_shift, {}};
    std::vector<std::uint64_t> times((duration >> m_shift) + 1);
    for (std::size_t group = 0; group < indexOf(Group::Idle); ++group) {
        for (std::size_t cell = 0; cell < times.size(); ++cell)
            times[cell] = m_cells[cell][group];
        layout.groups[group] = writeColumn(out, times, Shelf::FirstFrame);
    }
    return layout;
}

} // namespace warpline
