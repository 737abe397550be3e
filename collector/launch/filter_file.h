// Reads a filter in Score-P's format.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpline::launch {

struct FilterFile {
    std::vector<std::string> rules; ///< As environment::filter describes them.
    std::vector<std::string> warnings;
};

/// Throws Error with the file and the line.
FilterFile readFilterFile(const std::filesystem::path& file);

} // namespace warpline::launch
