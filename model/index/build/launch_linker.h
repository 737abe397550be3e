// Joins the work on a process's streams to the calls that launched it.
#pragma once

#include "model/index/build/build_context.h"
#include "model/index/build/location_result.h"

namespace warpline {

/// Fills in `links` and `launched` of the process's layouts. May run for several processes at once.
void linkLaunches(BuildContext& context, const Sections& scratch, ProcessSpan process,
                  std::span<LocationResult> locations);

} // namespace warpline
