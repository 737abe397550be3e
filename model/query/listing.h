// What lies behind a row of a summary.
#pragma once

#include "model/query/instances.h"

#include <optional>

namespace warpline {

struct Listing {
    Instances instances;
    std::optional<Instance> longest; ///< Of all, listed or not. Of equals, the earliest.
};

} // namespace warpline
