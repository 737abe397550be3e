// The passes over a location's staged events that come before they are fed to the builder.
#pragma once

#include "model/import/staging/spool.h"

namespace warpline {

/// Turns each Begin and its End into a Call, so that they can nest with other calls. `track` is an unused one.
std::vector<SpoolRun> pairBeginsWithEnds(Spool& spool, std::vector<SpoolRun> runs, TrackId track, std::int64_t traceEnd,
                                         LocationBuilder& builder);

/// The places, ascending, of the calls that must leave the first lane so that the rest nest.
std::vector<std::uint64_t> findStraddlingCalls(const Spool& spool, std::vector<SpoolRun> runs,
                                               LocationBuilder& builder);

} // namespace warpline
