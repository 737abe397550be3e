// Where a selected call leads beyond its own row: the work launched inside it, and the members of its collectives.
#pragma once

#include "model/query/launched_work.h"
#include "model/query/participants.h"
#include "views/panels/description.h"

namespace warpline {

struct Following {
    LaunchedWork work;
    std::vector<CollectiveInstance> collectives;
};

/// Of the work, the first `limit` operations are kept.
Following queryFollowing(const Trace& trace, CallId id, std::size_t limit, const std::stop_token& stop);

/// For the selection panel.
std::vector<DescriptionLine> describeFollowing(const Definitions& definitions, const Call& call,
                                               const Following& following);

/// "8 ranks", or "8 GPUs" if a process drives several.
QString membersText(const Definitions& definitions, const CollectiveInstance& instance);

/// "Rank 5", or "Rank 0 · GPU 5" if a process drives several.
QString memberName(const Definitions& definitions, const CollectiveInstance& instance, const Participant& member);

} // namespace warpline
