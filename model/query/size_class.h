// Sizes by powers of two, which is where protocols and copy engines change their ways.
#pragma once

#include <bit>
#include <cstdint>

namespace warpline {

/// The least size of the class that holds `bytes`. Zero has a class of its own.
constexpr std::uint64_t sizeClassOf(std::uint64_t bytes)
{
    return std::bit_floor(bytes);
}

} // namespace warpline
