// Makes room for a recording in a folder that may hold an earlier one, and files of the user's.
#pragma once

#include <filesystem>

namespace warpline::launch {

/// Removes the earlier recording, if there is one. Throws Error, having removed nothing, if that takes `force`, if
/// it is still being written, or if something else has one of a recording's names.
void removeOldRecording(const std::filesystem::path& folder, bool force);

/// The marker goes last, so that what an interruption leaves is still known to be ours.
void removeJournals(const std::filesystem::path& journals);

} // namespace warpline::launch
