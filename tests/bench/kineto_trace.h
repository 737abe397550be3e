// Generates what PyTorch's profiler writes of a training loop.
#pragma once

#include <cstdint>
#include <filesystem>

namespace warpline::bench {

/// Operators with shapes, runtime calls, flows, kernels with long names, copies and memory events, in Kineto's layout
/// and order: all operators first. The file is within about 1 MB of `bytes`.
void writeKinetoTrace(const std::filesystem::path& file, std::uint64_t bytes);

} // namespace warpline::bench
