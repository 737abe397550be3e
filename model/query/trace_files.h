// Keeps output away from the trace that it is made from.
#pragma once

#include <filesystem>

namespace warpline {

/// Throws Error if `output` is, under any name, one of the files of the trace at `trace`.
void refuseToOverwriteTrace(const std::filesystem::path& trace, const std::filesystem::path& output);

} // namespace warpline
