#include "model/index/lane.h"

namespace warpline {

Lane::Lane(const Index& index, LaneId id)
    : layout(index[id])
    , times(index.read(layout.times))
    , codes(index.read(layout.codes))
    , functions(index.sections().values<LaneFunction>(layout.functions))
    , m_index(index)
{
}

std::size_t Lane::depthsAfter(std::uint64_t block, Block& depths) const
{
    const std::size_t count = codes.readBlock(block, depths);
    std::uint64_t depth = m_index.read(layout.blockDepths)[block];
    for (std::size_t i = 0; i < count; ++i)
        depths[i] = depth = pushes(depths[i]) ? depth + 1 : depth - 1;
    return count;
}

std::uint64_t Lane::depthBefore(std::uint64_t record) const
{
    if (record == 0)
        return 0;
    Block depths;
    depthsAfter((record - 1) / blockSize, depths);
    return depths[(record - 1) % blockSize];
}

std::uint64_t Lane::searchClosing(std::uint64_t enter) const
{
    const std::uint64_t depth = depthBefore(enter + 1);
    Block depths;
    std::uint64_t block = enter / blockSize;
    for (std::size_t i = enter % blockSize;; i = 0) {
        for (const std::size_t count = depthsAfter(block, depths); i < count; ++i) {
            if (depths[i] < depth)
                return block * blockSize + i;
        }
        block = m_index.read(layout.lowestDepths).firstBelow(depth, block + 1).value();
    }
}

std::optional<std::uint64_t> Lane::opening(std::uint64_t record) const
{
    const std::uint64_t depth = depthBefore(record);
    if (depth == 0)
        return std::nullopt;
    Block depths;
    std::optional block = (record - 1) / blockSize;
    for (std::size_t end = (record - 1) % blockSize + 1; block; end = blockSize) {
        for (depthsAfter(*block, depths); end > 0; --end) {
            if (depths[end - 1] < depth)
                return *block * blockSize + end;
        }
        block = m_index.read(layout.lowestDepths).lastBelow(depth, *block);
    }
    return 0;
}

std::vector<LaneId> lanesOf(const Definitions& definitions, const std::vector<LocationId>& locations)
{
    std::vector<LaneId> lanes;
    for (const LocationId location : locations) {
        for (std::uint32_t number = 0; number < definitions[location].lanes; ++number)
            lanes.push_back({location, number});
    }
    return lanes;
}

} // namespace warpline
