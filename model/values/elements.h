// Compares two arrays in memory, element by element.
#pragma once

#include "model/values/comparison.h"

namespace warpline::values {

struct ElementDifference {
    std::uint64_t element;
    Verdict verdict;
    std::string base;
    std::string other;
};

struct ElementErrors {
    std::uint64_t elements = 0;
    std::uint64_t differing = 0;
    std::uint64_t notANumber = 0; ///< In either array, also where both have one.
    std::uint64_t infinite = 0; ///< Only those that differ.
    bool differsByNotANumber = false;
    double largestError = 0;
    double largestRelativeError = 0; ///< Where the base is not zero.
    std::uint64_t largestUlps = 0;
    std::vector<ElementDifference> listed; ///< The first that differ.

    /// `later` is about elements that follow these.
    void append(ElementErrors&& later, std::size_t mostListed);
};

struct ElementRange {
    Type type;
    const std::uint8_t* base;
    const std::uint8_t* other; ///< May be `base`.
    std::size_t count;
    std::uint64_t firstElement; ///< The number of the one at `base`.
};

ElementErrors compareElements(const ElementRange& range, const Tolerance& tolerance, std::size_t mostListed);

} // namespace warpline::values
