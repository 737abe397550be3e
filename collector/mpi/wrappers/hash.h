// Hashes that come out the same in every process, so that ranks agree on identities without communicating.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace warpline::mpi {

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value)
{
    for (const std::uint64_t word : {value, std::uint64_t{1}}) {
        hash = (hash ^ word) * 0x9E3779B97F4A7C15;
        hash ^= hash >> 29;
    }
    return hash;
}

constexpr std::uint64_t hashOf(const auto& values)
{
    std::uint64_t hash = values.size();
    for (const auto value : values)
        hash = mix(hash, static_cast<std::uint32_t>(value));
    return hash;
}

} // namespace warpline::mpi
