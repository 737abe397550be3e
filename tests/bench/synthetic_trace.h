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

/// Ranks that all do the same: compute and an allreduce, step after step. Their event files are copies of the first,
/// since libotf2 takes minutes to write 100,000.
void writeWideTrace(const std::filesystem::path& folder, std::uint32_t ranks, std::uint64_t events);

/// 100 functions that call each other down to `depth` and return, again and again, with a leaf call at each level.
void writeDeepTrace(const std::filesystem::path& folder, std::uint32_t ranks, std::uint64_t events,
                    std::uint32_t depth);

} // namespace warpline::bench
