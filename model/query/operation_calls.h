// From collectives and file operations to the calls in which they end, and back. A listing has each call once, in the
// order in which the operations start, and leaves out those that end outside any call.
#pragma once

#include "model/query/calls.h"
#include "model/query/listing.h"

#include <compare>

namespace warpline {

struct CollectiveKey {
    StringId operation = StringId::None;
    CommunicatorId communicator = CommunicatorId::None;

    bool operator==(const CollectiveKey&) const = default;
};

/// An empty field takes all.
struct IoSelector {
    std::optional<StringId> file;
    std::optional<StringId> operation;

    auto operator<=>(const IoSelector&) const = default;
};

bool hasCollectiveRecords(const Trace& trace);
bool hasIoRecords(const Trace& trace);

/// Every member's call.
Listing listCollectiveCalls(const Trace& trace, const Scope& scope, CollectiveKey key,
                            const std::stop_token& stop = {});
Listing listIoCalls(const Trace& trace, const Scope& scope, const IoSelector& selector,
                    const std::stop_token& stop = {});

/// Those of this very call. To stay quick, these look only at the first few thousand that end while it is open.
std::vector<CollectiveKey> collectivesEndingIn(const Trace& trace, const Call& call);
std::vector<IoSelector> ioEndingIn(const Trace& trace, const Call& call);

} // namespace warpline
