// Comparing two captures of values, beside only decompressing them on one thread.
#pragma once

#include <cstdint>
#include <filesystem>

namespace warpline::bench {

/// Writes two captures of `bytes` of values each into `scratch`, as base/ and new/.
void registerValueBenchmarks(const std::filesystem::path& scratch, std::uint64_t bytes);

} // namespace warpline::bench
