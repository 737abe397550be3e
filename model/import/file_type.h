// What a file that is no trace seems to be.
#pragma once

#include <filesystem>
#include <string>

namespace warpline {

/// In the words of file(1): "PNG image data".
std::string describeFileType(const std::filesystem::path& path);

} // namespace warpline
