// The function summary by shown group, and the calls behind a row of either summary.
#pragma once

#include "model/query/listing.h"
#include "model/query/scope.h"

namespace warpline {

struct FunctionGroupStatistics {
    Group group = Group::Application;
    std::uint64_t calls = 0;
    Nanoseconds inclusive{}; ///< While any call of the group is open, so nested ones count once.
    Nanoseconds exclusive{};
};

/// By group, without idle regions. A scan: the index has no inclusive time for groups, which the user can change.
std::vector<FunctionGroupStatistics> queryFunctionGroups(const Trace& trace, const Scope& scope,
                                                         const std::stop_token& stop = {});

/// The functions that a group's figures add up.
std::vector<FunctionId> functionsShownIn(const Definitions& definitions, Group group);

/// The calls of `functions` that overlap the scope. A task is listed once for each stretch that it ran. A scan.
Listing listCallsOf(const Trace& trace, const std::vector<FunctionId>& functions, const Scope& scope,
                    const std::stop_token& stop = {});

} // namespace warpline
