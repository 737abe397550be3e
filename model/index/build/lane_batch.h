// Consecutive records of a lane, on their way into the index.
#pragma once

#include "model/index/layout.h"

namespace warpline {

/// Only a lane's last batch has fewer.
inline constexpr std::size_t laneBatchRecords = 1024;

struct LaneBatch {
    void resize(std::size_t records)
    {
        times.resize(records);
        codes.resize(records);
    }

    std::vector<std::uint64_t> times;
    std::vector<std::uint64_t> codes;
    std::vector<LaneFunction> newFunctions; ///< These take the lane's next numbers.
    std::vector<std::size_t> pins; ///< After so many of these records, the calls on the stack are pinned.
};

} // namespace warpline
