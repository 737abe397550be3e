// What recording costs a program: an OpenMP region, sampling, and starting a process.
#pragma once

#include <filesystem>

namespace warpline::bench {

void registerRecordingBenchmarks(const std::filesystem::path& scratch);

} // namespace warpline::bench
