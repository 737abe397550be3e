// Builds an index from a source: reads all locations in parallel, then joins messages and launches by process.
#pragma once

#include "model/index/build/source.h"
#include "model/query/trace.h"
#include "model/trace/file.h"

#include <span>

namespace warpline {

struct BuildPlan {
    std::span<const std::int64_t> shifts; ///< If any, what to add to the times of each process.

    /// If set, looks in the finished index for a problem that only shows there. It is stored with the others.
    std::function<std::optional<Problem>(const Index&)> review;
};

/// A marker moves with the process that its scope names, or else with the first.
std::vector<Marker> shiftedMarkers(const Definitions& definitions, std::span<const std::int64_t> shifts);

/// Scratch files go beside `file`, and have no name. Throws Error or Cancelled.
void buildIndex(Source& source, const File& file, const OpenOptions& options, const BuildPlan& plan = {});

} // namespace warpline
