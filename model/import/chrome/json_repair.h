// Turns what tracers really write into valid JSON. Several times slower than simdjson, so used only where that fails.
#pragma once

#include "model/trace/problems.h"

namespace warpline::chrome {

struct Repair {
    ProblemKind kind{};
    std::size_t offset = 0;
    const char* what = "";
};

struct RepairedValue {
    enum Status : std::uint8_t { Whole, Cut, Malformed, TooDeep };

    Status status = Whole;
    std::size_t length = 0; ///< Of the value in the source, or else up to the fault.
    const char* fault = "";
    bool hasPhase = false; ///< It is an object with a member `ph`.
    std::string json; ///< Without white space.
    std::vector<Repair> repairs;
};

/// Reads the value at the start of `text`. A number or word at its very end counts as cut.
RepairedValue repairValue(std::string_view text);

/// Reads the name of a member and its colon. `json` is the name alone.
RepairedValue repairKey(std::string_view text);

} // namespace warpline::chrome
