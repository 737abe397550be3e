// Writing a file so that it is complete or absent.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace warpline {

/// Lets `write` fill a temporary file, then renames that to `path`. If anything fails or `write` throws, what was at
/// `path` stays. Throws Error with the file and the cause.
void writeFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

} // namespace warpline
