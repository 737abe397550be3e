// The stages of buildIndex(). Each member of a team runs them on its own share of the processes.
#pragma once

#include "model/index/build/build_context.h"
#include "model/index/build/location_result.h"
#include "model/index/build/source.h"
#include "model/index/team.h"

namespace warpline {

struct Build {
    Source& source;
    BuildContext& context;
    Team& team;
    std::filesystem::path folder; ///< For scratch files.
    std::vector<ProcessSpan> processes; ///< Empty spans for those that this member does not read.
    std::vector<LocationResult> locations = std::vector<LocationResult>(source.definitions.locations.size());
};

/// `finished` is called with each location whose result is complete, on the thread that read it.
void readLocations(Build& build, const std::function<void(LocationId, std::uint64_t end)>& finished);

/// Only with a time range: keeps what it needs of the locations' tables.
void cropLocations(Build& build, const Sections& scratch);

/// Links launches and matches messages.
void joinLocations(Build& build, const Sections& scratch);

/// Adds the other members' results to the leader's, and returns the overview of all.
OverviewBuilder gatherResults(Build& build);

/// The source's definitions, with what the build has found out about these locations.
Definitions completeDefinitions(const Build& build, std::span<const LocationId> locations);

/// Writes the layouts of these locations, the definitions and the root, which makes the file an index.
void finishIndex(const Build& build, std::span<const LocationId> locations, const Definitions& definitions,
                 const OverviewLayout& overview);

} // namespace warpline
