// How waits are kept: 32 bytes each, and at most one for a call. For the wait queries' own use.
#pragma once

#include "model/analysis/waits.h"

#include <mutex>

namespace warpline {

struct StoredWait {
    std::int64_t start;
    std::int64_t end;
    std::uint64_t record : 37;
    std::uint64_t pattern : 3;
    std::uint64_t lane : 24;
    std::uint64_t causeRecord : 37;
    std::uint64_t causeLane : 27; ///< A place in Store::lanes.
};

static_assert(sizeof(StoredWait) == 32);

struct LocationWaits {
    std::vector<StoredWait> waits; ///< By start.
    std::vector<std::int64_t> reach; ///< The latest end up to each wait. Empty if that is always its own.
    std::vector<std::size_t> byCall; ///< Their numbers by lane and record. Empty if they are in that order.
};

struct WaitStates::Store {
    std::vector<LocationWaits> locations;
    std::vector<LaneId> lanes; ///< All of the trace.
};

/// Takes what calls may have waited for, from any number of threads, and keeps the one that counts for each call.
class WaitGatherer {
public:
    explicit WaitGatherer(const Definitions& definitions);

    StoredWait pack(const Wait& wait) const;
    void add(LocationId location, std::span<const StoredWait> waits);
    WaitStates::Store finish(const std::stop_token& stop);

private:
    WaitStates::Store m_store;
    std::vector<std::size_t> m_firstLanes;
    std::vector<std::mutex> m_mutexes;
};

} // namespace warpline
