#include "model/index/storage/min_tree.h"

#include <algorithm>

namespace warpline {
namespace {

constexpr std::uint64_t treeFanOut = 16;

constexpr std::uint64_t parentsOf(std::uint64_t size)
{
    return (size + treeFanOut - 1) / treeFanOut;
}

} // namespace

MinTree writeMinTree(SectionWriter& out, std::vector<std::uint64_t> values)
{
    const std::uint64_t size = values.size();
    for (std::uint64_t first = 0, end = size; end - first > 1; first = end, end = values.size()) {
        for (std::uint64_t i = first; i < end; i += treeFanOut)
            values.push_back(*std::min_element(values.data() + i, values.data() + std::min(i + treeFanOut, end)));
    }
    return {size, writeColumn(out, values)};
}

MinTreeReader::MinTreeReader(const Sections& sections, MinTree tree)
    : m_values(sections, tree.levels)
    , m_size(tree.size)
{
}

std::optional<std::uint64_t> MinTreeReader::firstBelow(std::uint64_t bound, std::uint64_t first) const
{
    return firstBelow({0, m_size}, bound, first);
}

std::optional<std::uint64_t> MinTreeReader::lastBelow(std::uint64_t bound, std::uint64_t end) const
{
    return lastBelow({0, m_size}, bound, std::min(end, m_size));
}

std::optional<std::uint64_t> MinTreeReader::firstBelow(Level level, std::uint64_t bound, std::uint64_t first) const
{
    const std::uint64_t parent = first / treeFanOut;
    const std::uint64_t end = std::min((parent + 1) * treeFanOut, level.size);
    for (std::uint64_t i = first; i < end; ++i) {
        if (m_values[level.offset + i] < bound)
            return i;
    }
    if (end == level.size)
        return std::nullopt;
    const auto above = firstBelow({level.offset + level.size, parentsOf(level.size)}, bound, parent + 1);
    return above ? firstBelow(level, bound, *above * treeFanOut) : std::nullopt;
}

std::optional<std::uint64_t> MinTreeReader::lastBelow(Level level, std::uint64_t bound, std::uint64_t end) const
{
    if (end == 0)
        return std::nullopt;
    const std::uint64_t parent = (end - 1) / treeFanOut;
    for (std::uint64_t i = end; i-- > parent * treeFanOut;) {
        if (m_values[level.offset + i] < bound)
            return i;
    }
    const auto above = lastBelow({level.offset + level.size, parentsOf(level.size)}, bound, parent);
    return above ? lastBelow(level, bound, (*above + 1) * treeFanOut) : std::nullopt;
}

} // namespace warpline
