// The variables through which `warpline record` instructs the libraries that it injects. All numbers are decimal.
#pragma once

namespace warpline::environment {

/// The absolute path of DIR/journals, which exists. Without it nothing is recorded.
inline constexpr const char* journals = "WARPLINE_JOURNALS";

/// The interfaces that are off, separated by commas, as `warpline record --list` names them.
inline constexpr const char* without = "WARPLINE_WITHOUT";

/// The path of a file of rules, one a line: "-GLOB" excludes and "+GLOB" includes, by the demangled name; "<GLOB"
/// and ">GLOB" do the same by the mangled name. The last rule that matches decides.
inline constexpr const char* filter = "WARPLINE_FILTER";

/// A function is dropped once it has been called this often, for less than throttleNs on average. 0 is never.
inline constexpr const char* throttleCalls = "WARPLINE_THROTTLE_CALLS";
inline constexpr const char* throttleNs = "WARPLINE_THROTTLE_NS";

/// The most bytes of journals that the processes of one host may write together. Unset or 0 is no limit.
inline constexpr const char* maxBytes = "WARPLINE_MAX_BYTES";

/// Recording is on between these instants of CLOCK_REALTIME, in ns. Unset or 0 is no limit.
inline constexpr const char* from = "WARPLINE_FROM_NS";
inline constexpr const char* to = "WARPLINE_TO_NS";

/// If 1, recording is also off outside cudaProfilerStart and cudaProfilerStop.
inline constexpr const char* profilerRange = "WARPLINE_PROFILER_RANGE";

/// How often a second each thread's call path is sampled. Unset is never.
inline constexpr const char* sampleRate = "WARPLINE_SAMPLE_HZ";

/// Names separated by commas: PAPI's events, the GPU's metrics over time, and its metrics for each kernel.
inline constexpr const char* counters = "WARPLINE_COUNTERS";
inline constexpr const char* gpuCounters = "WARPLINE_GPU_COUNTERS";
inline constexpr const char* kernelCounters = "WARPLINE_KERNEL_COUNTERS";

/// If 1, the power, clocks and memory of the GPUs in use are read.
inline constexpr const char* gpuPower = "WARPLINE_GPU_POWER";

/// The name of a type, as which each copy to the host, or the data of each OpenACC region, is saved. Unset is never.
inline constexpr const char* copyValues = "WARPLINE_COPY_VALUES";
inline constexpr const char* accValues = "WARPLINE_ACC_VALUES";

} // namespace warpline::environment
