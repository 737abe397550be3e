// Benchmarks of opening a trace and of its queries.
#pragma once

#include "model/query/trace.h"

#include <string>

namespace warpline::bench {

/// libotf2 or simdjson alone, a first open, and a reopen. The first open empties `cache`, the index cache.
void registerOpenBenchmarks(const std::string& label, const std::filesystem::path& anchor,
                            const std::filesystem::path& cache);

/// Opens the middle hundredth of the run.
void registerRangeBenchmark(const std::string& label, const std::filesystem::path& path, const Trace& trace,
                            const std::filesystem::path& cache);

/// The function summary of random windows of all sizes.
void registerSummaryBenchmark(const std::string& label, const Trace& trace);

} // namespace warpline::bench
