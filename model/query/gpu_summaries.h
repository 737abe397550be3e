// The summaries that Nsight Systems prints, from any format. They take whole calls and operations that start in the
// scope, and hold eight bytes for each, for the median.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"
#include "model/query/value_summary.h"

namespace warpline {

/// Names are spelled as that tool spells them.
struct NamedSummary {
    std::string name;
    bool startEnd = false; ///< An NVTX range that was started and ended, not pushed and popped.
    ValueSummary values;
};

enum class Measure : std::uint8_t { Time, Bytes };

/// All are by total, largest first, then by count and name.
std::vector<NamedSummary> summariseKernels(const Trace& trace, const Scope& scope, const std::stop_token& stop = {});
std::vector<NamedSummary> summariseApiCalls(const Trace& trace, const Scope& scope, const std::stop_token& stop = {});
std::vector<NamedSummary> summariseRanges(const Trace& trace, const Scope& scope, const std::stop_token& stop = {});

/// Copies and memsets. For bytes, only those whose size is known.
std::vector<NamedSummary> summariseMemoryOperations(const Trace& trace, const Scope& scope, Measure measure,
                                                    const std::stop_token& stop = {});

} // namespace warpline
