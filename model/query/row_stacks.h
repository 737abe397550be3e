// The loads of folded rows as stacks of pixels: far fewer bytes than the loads themselves.
#pragma once

#include "model/query/group_load.h"

namespace warpline {

struct RowStacksQuery {
    RowLoadsQuery loads;
    std::vector<int> heights; ///< For each row, in lines of pixels.
};

/// The full height stands for the row's threads, or for all its busy lanes where those are more. A group that occurs
/// in a slice gets a line there, if there is room.
struct RowStack {
    std::vector<Group> groups; ///< From the bottom; only those that occur.
    std::vector<std::vector<std::uint16_t>> tops; ///< For each group and slice, the lines from the bottom to its top.
};

std::vector<RowStack> queryRowStacks(const Trace& trace, const RowStacksQuery& query, const std::stop_token& stop = {});

} // namespace warpline
