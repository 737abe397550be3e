// Traces of any size for the benchmarks. The same arguments give the same trace.
#pragma once

#include <cstdint>
#include <filesystem>

namespace warpline::bench {

/// A halo exchange and an allreduce per step: 8 functions, and a quarter of all events are MPI records.
void writeStencilTrace(const std::filesystem::path& folder, std::uint32_t ranks, std::uint64_t events);

/// Functions nested at random, with heavy-tailed durations and no messages.
void writeBurstyTrace(const std::filesystem::path& folder, std::uint32_t ranks, std::uint64_t events,
                      int functions = 1000);

/// 100 functions that call each other down to `depth` and return, again and again, with a leaf call at each level.
void writeDeepTrace(const std::filesystem::path& folder, std::uint32_t ranks, std::uint64_t events,
                    std::uint32_t depth);

} // namespace warpline::bench
