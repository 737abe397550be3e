// Locations as options name them, so that a choice fits another trace.
#pragma once

#include "model/trace/definitions.h"

namespace warpline {

/// "Rank 2 · Master thread". The second of the same name ends in " (2)".
std::string locationOptionName(const Definitions& definitions, LocationId location);

/// Also takes a process's name or its rank, for the first of its locations among `candidates`.
std::optional<LocationId> locationNamed(const Definitions& definitions, const std::string& name,
                                        const std::vector<LocationId>& candidates);

} // namespace warpline
