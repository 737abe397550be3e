// Decides which processes of a recording become rows, in what order, on what clock and until when.
#pragma once

#include "collector/archive/recording.h"

namespace warpline::archive {

/// `all` is in the order of their starts, and has passed checkWorldSizes().
void arrangeProcesses(std::vector<RecordedProcess> all, Recording& recording);

/// Sets each process's clock. Their `offsets` hold what they measured against their rank 0.
void alignClocks(std::vector<RecordedProcess>& processes);

/// The last part of the program's path, as valid text.
std::string programName(const RecordedProcess& process);

} // namespace warpline::archive
