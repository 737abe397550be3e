// Which functions of two runs are the same, although their formats spell them differently.
#pragma once

#include "model/trace/definitions.h"

#include <array>
#include <string>
#include <vector>

namespace warpline {

struct FunctionPair {
    std::string name;
    std::string shortName;
    Group group = Group::Application;
    std::array<std::vector<FunctionId>, 2> functions; ///< Of the base, then of the new run. One side may be empty.
};

/// Each function in use is in one pair, except for the artificial idle regions. Pairs follow from the definitions
/// alone, so they are the same in every window.
std::vector<FunctionPair> pairFunctions(const Definitions& base, const Definitions& next);

} // namespace warpline
