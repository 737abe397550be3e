// Writing a file so that it is complete or absent.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace warpline {

/// Whether `path` is a device, a pipe or an open descriptor such as /dev/stdout. writeFile appends to those, and cannot
/// take back what it has written.
bool isWrittenInPlace(const std::filesystem::path& path);

/// Lets `write` fill a temporary file, then renames that to `path`. If anything fails or `write` throws, what was at
/// `path` stays. A replaced file keeps its permissions. Throws Error with the file and the cause.
void writeFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

} // namespace warpline
