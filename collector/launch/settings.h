// What the user asks of `warpline record`.
#pragma once

#include "model/trace/ids.h"

#include <filesystem>
#include <string>
#include <vector>

namespace warpline::launch {

struct Throttle {
    std::uint64_t calls = 100'000; ///< 0 is never.
    Nanoseconds meanBelow{10'000};
};

struct Settings {
    std::vector<std::string> command;
    std::filesystem::path libraries; ///< The installation's folder of injected libraries.
    std::filesystem::path output; ///< Empty for a new numbered folder.
    std::vector<std::string> without;
    std::vector<std::string> filterRules; ///< As environment::filter describes them.
    Throttle throttle;
    std::uint32_t sampleRate = 0; ///< In Hz. 0 is no sampling.
    std::vector<std::string> counters; ///< PAPI's.
    std::vector<std::string> gpuCounters;
    std::vector<std::string> kernelCounters;
    bool gpuPower = false;
    bool values = false;
    std::string copyValues; ///< The name of a type, like `accValues`, or empty.
    std::string accValues;
    std::uint64_t maxBytes = 0; ///< 0 is no limit.
    Nanoseconds delay{};
    Nanoseconds duration{}; ///< 0 is no limit.
    bool force = false;
    bool profilerRange = false;
    bool keepJournals = false;
    bool quiet = false;
};

/// These take an option's value as typed, and throw Error.
std::uint64_t parseSize(const std::string& text);
Nanoseconds parseSpan(const std::string& text);
Throttle parseThrottle(const std::string& text);

} // namespace warpline::launch
