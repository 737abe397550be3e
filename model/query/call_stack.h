// One location's calls by depth. It reads the records of the range, but skips those that lie deeper than it looks.
#pragma once

#include "model/query/calls.h"
#include "model/query/timeline.h"

#include <set>

namespace warpline {

/// Each depth of each lane is a row. The rows of a lane follow those of the lane before.
struct StackQuery {
    LocationId location = LocationId::None;
    Scope scope; ///< Its ranks are not looked at. A call that it leaves out keeps its row free.
    int width = 0;
    std::uint64_t firstRow = 0;
    std::uint64_t rows = 0;
};

struct StackRow {
    LaneId lane;
    std::uint32_t depth = 0;
    RowPicture picture;
};

struct CallStack {
    std::vector<StackRow> rows; ///< Those that were asked for, as far as there are any.
    std::set<Group> groups; ///< That the calls in those rows are shown in.

    /// The first row of each lane, then the number of rows. Beyond the rows that were asked for, these may be too low,
    /// but not so low as to hide that there are more.
    std::vector<std::uint64_t> laneStarts{0};
};

CallStack queryCallStack(const Trace& trace, const StackQuery& query, const std::stop_token& stop = {});

/// Hands over each call of those rows, lane by lane and in the order in which they end.
void visitStackCalls(const Trace& trace, LocationId location, const Scope& scope,
                     const std::function<void(const Call&)>& visit, const std::stop_token& stop = {});

/// The call at this depth that has most of the scope's range; one of `preferred` if there is one. It is for the pixels
/// under a pointer, and gives up on the rest of the range after some 100,000 records.
std::optional<Call> queryCallAtDepth(const Trace& trace, LaneId lane, std::uint32_t depth, const Scope& scope,
                                     FunctionId preferred = FunctionId::None);

} // namespace warpline
