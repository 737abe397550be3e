// The end of a recording: converts the journals, and tells the user what there is and what is missing.
#pragma once

#include "collector/launch/output_folder.h"

namespace warpline::launch {

/// Reports its own failures, as the exit status is the program's. `notes` are sentences for the summary.
void closeRecording(const Settings& settings, OutputFolder& folder, std::vector<std::string> notes);

} // namespace warpline::launch
