// Tells a rank's file that cannot be read from the other files that lie in a folder of ranks.
#pragma once

#include <filesystem>
#include <span>

namespace warpline {

/// `file` holds no trace, and `ranks` do. It is one of them if its name differs from one's only in numbers, or if it
/// is `damaged` and has one's extension. A final ".gz" does not count.
bool seemsALostRank(const std::filesystem::path& file, bool damaged, std::span<const std::filesystem::path> ranks);

} // namespace warpline
