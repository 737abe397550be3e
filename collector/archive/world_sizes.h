// Checks the size that each rank gives for its MPI job. Every rank of a job gets a row, recorded or not, so one damaged
// number could ask for millions. docs/journals.md has the rules.
#pragma once

#include "collector/archive/recording.h"

namespace warpline::archive {

/// Mends sizes that are damaged, takes the rank from a process that cannot be placed, and reports both in `recording`.
void checkWorldSizes(std::vector<RecordedProcess>& all, Recording& recording);

} // namespace warpline::archive
