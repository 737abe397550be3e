#include "model/index/team.h"

#include <numeric>

namespace warpline {

std::vector<std::size_t> shareOut(std::span<const std::uint64_t> weights, std::size_t parts)
{
    // One is added to each, so that weightless ones are spread too.
    const auto total = static_cast<double>(std::reduce(weights.begin(), weights.end(), weights.size()));
    std::vector<std::size_t> starts{0};
    double before = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const auto weight = static_cast<double>(weights[i] + 1);
        const auto part = static_cast<std::size_t>((before + weight / 2) / total * static_cast<double>(parts));
        starts.resize(std::min(part + 1, parts), i);
        before += weight;
    }
    starts.resize(parts + 1, weights.size());
    return starts;
}

} // namespace warpline
