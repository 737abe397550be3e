// From the files of a trace to its index. For the queries' own use.
#pragma once

#include "model/query/trace.h"

#include <span>

namespace warpline {

struct FoundTrace;

/// Builds it unless the cache has it. `shifts` is empty, or has the nanoseconds to add to each process's times.
std::shared_ptr<const Index> indexOfFoundTrace(const FoundTrace& found, const OpenOptions& options,
                                               std::span<const std::int64_t> shifts = {});

} // namespace warpline
