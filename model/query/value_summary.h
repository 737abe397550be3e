// The figures that describe a list of durations or sizes.
#pragma once

#include <cstdint>
#include <span>

namespace warpline {

struct ValueSummary {
    std::uint64_t count = 0;
    std::uint64_t total = 0;
    std::uint64_t min = 0;
    std::uint64_t max = 0;
    double mean = 0;
    double median = 0;
    double stddev = 0; ///< The sample form; zero for one value.
};

/// Reorders `values`, which is not empty. The last digits of `stddev` depend on their order.
ValueSummary summariseValues(std::span<std::uint64_t> values);

} // namespace warpline
