// What a trace's problems mean for the figures of a diagnosis.
#pragma once

#include "model/analysis/findings.h"

#include <span>

namespace warpline {

/// A sentence for each thing that the trace cannot tell, or that the filter hides.
std::vector<std::string> diagnosisCaveats(const Trace& trace, const Filter& filter);

/// Adds to each finding of one phase the sentences that bear on it.
void addCaveats(const Trace& trace, TimeRange phase, std::span<Finding> findings);

} // namespace warpline
