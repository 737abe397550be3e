// How waits are kept: 40 bytes each in a mapped file, and at most one for a call. For the wait queries' own use.
#pragma once

#include "model/analysis/waits.h"
#include "model/index/storage/sections.h"

#include <map>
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
    std::uint64_t count = 0;
    SectionId waits{}; ///< By start.
    SectionId reach{}; ///< The latest end up to each wait. Empty if that is always its own.
    SectionId byCall{}; ///< Their numbers by lane and record. Empty if they are in that order.
    SectionId totals{}; ///< The time waited before each starts, and then in all.
};

struct WaitStates::Store {
    Sections sections;
    std::vector<LocationWaits> locations;
    std::vector<LaneId> lanes; ///< All of the trace.
};

struct WaitRun {
    LocationId location;
    SectionId waits;
};

/// Takes what calls may have waited for, from any number of threads, and writes it out as its memory fills.
class WaitGatherer {
public:
    WaitGatherer(const Definitions& definitions, SectionWriter& out);

    StoredWait pack(const Wait& wait) const;
    void add(LocationId location, std::span<const StoredWait> waits);
    std::vector<WaitRun> finish();

private:
    void spill();

    SectionWriter& m_out;
    std::vector<std::size_t> m_firstLanes;
    std::mutex m_mutex;
    std::map<LocationId, std::vector<StoredWait>> m_held;
    std::size_t m_heldCount = 0;
    std::vector<WaitRun> m_runs;
};

/// Keeps the one that counts for each call of a location.
LocationWaits settleWaits(std::vector<StoredWait> waits, SectionWriter& out);

} // namespace warpline
