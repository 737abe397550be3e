// Puts into words what a recording lacks, for the closing summary and for the trace's list of problems.
#pragma once

#include "collector/archive/process_conversion.h"

namespace warpline::archive {

/// One for each kind, or for each cause. An example is a whole sentence. `outcomes` is by process.
std::vector<Problem> describeLosses(const Recording& recording, std::span<const ProcessOutcome> outcomes);

} // namespace warpline::archive
