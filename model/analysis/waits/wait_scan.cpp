#include "model/analysis/waits/wait_scan.h"

#include <re2/re2.h>

namespace warpline {

std::vector<MpiRole> mpiRoles(const Definitions& definitions)
{
    static const RE2 neverWaits("(?i)mpi_(test|request_|improbe|iprobe|neighbor_)");
    static const RE2 starts("(?i)mpi_(i[bsr]?send|start)");
    std::vector<MpiRole> roles;
    roles.reserve(definitions.functions.size());
    for (const Function& function : definitions.functions) {
        if (function.group != Group::Mpi)
            roles.push_back(MpiRole::NotMpi);
        else if (RE2::PartialMatch(function.rawName, neverWaits))
            roles.push_back(MpiRole::NeverWaits);
        else
            roles.push_back(RE2::PartialMatch(function.rawName, starts) ? MpiRole::Starts : MpiRole::Blocks);
    }
    return roles;
}

WaitScan::Place::Place(const Index& index, LocationId id)
    : location(id)
    , lane(index, {id, 0})
    , collectives(index.read(index[id].collectives))
{
}

WaitScan::WaitScan(const Trace& trace, std::span<const MpiRole> roles, WaitGatherer& gatherer)
    : m_trace(trace)
    , m_roles(roles)
    , m_gatherer(gatherer)
{
}

void WaitScan::add(const Wait& wait)
{
    if (wait.range.from < wait.range.to)
        (*this)[wait.call.lane.location].found.push_back(m_gatherer.pack(wait));
}

void WaitScan::flush()
{
    for (std::unique_ptr<Place>& place : m_places) {
        if (place)
            m_gatherer.add(place->location, place->found);
        place.reset();
    }
}

void WaitScan::replace(std::unique_ptr<Place>& place, LocationId location)
{
    if (place)
        m_gatherer.add(place->location, place->found);
    place = std::make_unique<Place>(m_trace.index(), location);
}

} // namespace warpline
