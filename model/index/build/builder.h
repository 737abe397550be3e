// Builds an index from a source: reads all locations in parallel, then joins messages and launches by process.
#pragma once

#include "model/index/build/source.h"
#include "model/index/storage/sections.h"
#include "model/query/trace.h"

#include <span>

namespace warpline {

struct BuildPlan {
    std::span<const std::int64_t> shifts; ///< If any, what to add to the times of each process.

    /// If set, looks in the finished index for a problem that only shows there. It is stored with the others.
    std::function<std::optional<Problem>(const Index&)> review;

    /// If set, all its members build at once, each with its own source and file. The leader's file is the index.
    Team* team = nullptr;
    ShardName shard;
};

/// A marker moves with the process that its scope names, or else with the first.
std::vector<Marker> shiftedMarkers(const Definitions& definitions, std::span<const std::int64_t> shifts);

/// Scratch files go beside `file`. Throws Error or Cancelled.
void buildIndex(Source& source, const File& file, const OpenOptions& options, const BuildPlan& plan = {});

} // namespace warpline
