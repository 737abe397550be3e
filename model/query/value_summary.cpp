#include "model/query/value_summary.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warpline {

ValueSummary summariseValues(std::span<std::uint64_t> values)
{
    ValueSummary summary{values.size(), std::accumulate(values.begin(), values.end(), std::uint64_t{0}),
                         std::ranges::min(values), std::ranges::max(values)};
    const auto count = static_cast<double>(values.size());
    summary.mean = static_cast<double>(summary.total) / count;
    double squares = 0;
    for (const std::uint64_t value : values)
        squares += std::pow(static_cast<double>(value) - summary.mean, 2);
    summary.stddev = count > 1 ? std::sqrt(squares / (count - 1)) : 0;
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    const std::uint64_t below = values.size() % 2 == 0 ? *std::max_element(values.begin(), middle) : *middle;
    summary.median = std::midpoint(static_cast<double>(below), static_cast<double>(*middle));
    return summary;
}

} // namespace warpline
