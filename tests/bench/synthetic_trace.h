// Traces of any size for the benchmarks. The same arguments give the same trace.
#pragma once

#include <cstdint>
#include <filesystem>

namespace warpline::bench {

/// A halo exchange and an allreduce per step: 8 functions, and a quarter of all events are MPI records.
void writeStencilTrace(const std::filesystem::path& folder, std::uint32_t ranks, std::uint64_t events);

/// 1,000 functions nested at random, with heavy-tailed durations and no messages.
void writeBurstyTrace(const std::filesystem::path& folder, std::uint32_t ranks, std::uint64_t events);

} // namespace warpline::bench
