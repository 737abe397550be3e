// A small, sound trace of each format, to be damaged.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

namespace warpline::test {

struct SampleFormat {
    const char* name;
    /// Writes into an empty folder, which then opens as a trace.
    void (*write)(const std::filesystem::path& folder);
};

std::span<const SampleFormat> sampleFormats();
void writeSample(std::string_view format, const std::filesystem::path& folder);

/// Small recordings with the kinds of record that the sample "journals" lacks. Returns their folders.
std::vector<std::filesystem::path> writeModuleSamples(const std::filesystem::path& folder);

} // namespace warpline::test
