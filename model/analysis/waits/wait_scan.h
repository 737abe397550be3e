// What the scans of messages and of collectives for waits have in common. For the wait queries' own use.
#pragma once

#include "model/analysis/waits/wait_store.h"
#include "model/index/lane.h"
#include "model/query/collective_instances.h"

namespace warpline {

/// What a function's name says about its waiting.
enum class MpiRole : std::uint8_t {
    NotMpi,
    Blocks,
    Starts, ///< MPI_Isend and its kin, which leave the completing to another call.
    NeverWaits, ///< MPI_Test and its kin, and neighbourhood collectives, whose partners no trace names.
};

/// For each function.
std::vector<MpiRole> mpiRoles(const Definitions& definitions);

/// One task's way to the calls of any location, and to the gatherer.
class WaitScan {
public:
    /// A location's first lane, where MPI calls are.
    struct Place {
        Place(const Index& index, LocationId id);

        Nanoseconds enter(std::uint64_t call) const { return Nanoseconds(lane.times[call]); }
        Nanoseconds leave(std::uint64_t call) const { return Nanoseconds(lane.times[lane.closing(call)]); }

        LocationId location;
        Lane lane;
        TableReader<CollectiveRow> collectives;
        std::vector<StoredWait> found;
    };

    WaitScan(const Trace& trace, std::span<const MpiRole> roles, WaitGatherer& gatherer);

    const Trace& trace() const { return m_trace; }

    /// Valid until the next call.
    Place& operator[](LocationId location)
    {
        std::unique_ptr<Place>& place = m_places[indexOf(location) % m_places.size()];
        if (!place || place->location != location)
            replace(place, location);
        return *place;
    }

    MpiRole role(FunctionId function) const { return m_roles[indexOf(function)]; }
    MpiRole role(CallId call) { return role((*this)[call.lane.location].lane.functionAfter(call.record)); }

    /// Passes over one that is empty.
    void add(const Wait& wait);

    /// Hands the gatherer what was added.
    void flush();

private:
    void replace(std::unique_ptr<Place>& place, LocationId location);

    const Trace& m_trace;
    std::span<const MpiRole> m_roles;
    WaitGatherer& m_gatherer;
    std::array<std::unique_ptr<Place>, 256> m_places;
};

/// Late senders and receivers among a sender's messages, `first` up to `last`.
void scanMessageWaits(WaitScan& scan, LocationId sender, std::uint64_t first, std::uint64_t last);

/// The same for a communicator's instances.
void scanCollectiveWaits(WaitScan& scan, const CommunicatorInstances& instances, std::size_t first, std::size_t last);

} // namespace warpline
