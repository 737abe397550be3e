// What is known about work on a GPU, beyond its name and time.
#pragma once

#include "model/trace/ids.h"

#include <array>
#include <string_view>

namespace warpline {

enum class OperationKind : std::uint8_t {
    Kernel,
    Copy,
    Memset,
    Other, ///< Takes a place on a stream but is no work: synchronisation marks, annotations, idle regions.
};

enum class Direction : std::uint8_t { Unknown, HtoD, DtoH, DtoD, HtoH, PtoP };

inline constexpr std::size_t directionCount = indexOf(Direction::PtoP) + 1;

constexpr std::string_view directionName(Direction direction)
{
    constexpr std::array<std::string_view, directionCount> names{"unknown", "HtoD", "DtoH", "DtoD", "HtoH", "PtoP"};
    return names[indexOf(direction)];
}

/// A grid or block. All zero if unknown. Where the trace gives only the product, y and z are 1.
using Extent = std::array<std::uint64_t, 3>;

enum class OneSidedKind : std::uint8_t { Put, Get, Atomic };

} // namespace warpline
