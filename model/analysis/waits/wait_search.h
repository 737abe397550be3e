// Finds all waits of a trace, in two steps that each rank of a server takes for its share. For the wait queries' own
// use.
#pragma once

#include "model/analysis/waits/wait_store.h"
#include "model/query/collective_batches.h"

namespace warpline {

/// A file for each share.
struct WaitFiles {
    std::string folder;
    ShardName family;
};

/// Writes what calls of any location may have waited for, going by the share's sends and collectives.
std::vector<WaitRun> scanWaitsOfShare(const Trace& trace, const CollectivePlan& plan, const WaitFiles& to,
                                      const std::stop_token& stop);

/// Writes the waits that count for each location of the share. `runs` are by location.
std::vector<LocationWaits> settleWaitsOfShare(const Trace& trace, const WaitFiles& from,
                                              const std::vector<WaitRun>& runs, const WaitFiles& to,
                                              const std::stop_token& stop);

WaitStates::Store findAllWaits(const Trace& trace, const std::stop_token& stop);

} // namespace warpline
