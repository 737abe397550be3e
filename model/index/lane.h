// Reads one lane: its records, and the calls that they enter and leave. Each thread needs its own.
#pragma once

#include "model/index/index.h"

namespace warpline {

class Lane {
public:
    Lane(const Index& index, LaneId id);

    std::uint64_t size() const { return times.size(); }

    /// The function on top after `record`.
    FunctionId functionAfter(std::uint64_t record) const { return functions[topOf(codes[record])].id; }

    /// `record` may be size().
    std::uint64_t depthBefore(std::uint64_t record) const;

    /// The record that ends the call which `enter` begins.
    std::uint64_t closing(std::uint64_t enter) const
    {
        // Most calls are leaves, which spares the search for their end.
        return pushes(codes[enter + 1]) ? searchClosing(enter) : enter + 1;
    }

    /// The record that begins the call which is on top before `record`, if any is.
    std::optional<std::uint64_t> opening(std::uint64_t record) const;

    /// Calls visit(time, code) from `first` up to `last`.
    template <class Visit>
    void scan(std::uint64_t first, std::uint64_t last, Visit&& visit) const
    {
        Block timeBlock;
        Block codeBlock;
        while (first < last) {
            const std::uint64_t block = first / blockSize;
            times.readBlock(block, timeBlock);
            codes.readBlock(block, codeBlock);
            const std::size_t end = std::min<std::uint64_t>(last - block * blockSize, blockSize);
            for (std::size_t i = first % blockSize; i < end; ++i)
                visit(timeBlock[i], codeBlock[i]);
            first = (block + 1) * blockSize;
        }
    }

    const LaneLayout& layout;
    const ColumnReader times;
    const ColumnReader codes;
    const std::span<const LaneFunction> functions;

private:
    std::uint64_t searchClosing(std::uint64_t enter) const;
    /// The depth after each record of a block. Returns their number.
    std::size_t depthsAfter(std::uint64_t block, Block& depths) const;

    const Index& m_index;
};

/// The lanes of these locations.
std::vector<LaneId> lanesOf(const Definitions& definitions, const std::vector<LocationId>& locations);

} // namespace warpline
