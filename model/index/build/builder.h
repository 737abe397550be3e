// Builds an index from a source: reads all locations in parallel, then joins messages and launches by process.
#pragma once

#include "model/index/build/source.h"
#include "model/query/trace.h"
#include "model/trace/file.h"

namespace warpline {

/// Scratch files go beside `file`, and have no name. Throws Error or Cancelled.
void buildIndex(Source& source, const File& file, const OpenOptions& options);

} // namespace warpline
