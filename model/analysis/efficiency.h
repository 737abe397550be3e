// The POP efficiencies of the host and the devices.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

namespace warpline {

struct Efficiency {
    std::string metric; ///< "load_balance".
    std::string title; ///< "Load balance".
    std::string meaning; ///< A sentence on what a low value says.
    int depth = 0; ///< A metric of depth 0 is the product of those of depth 1 that follow it.
    double value = 0;
};

inline constexpr double acceptableEfficiency = 0.8;

/// Only the trees that apply.
std::vector<Efficiency> queryEfficiencies(const Trace& trace, const Scope& scope, const std::stop_token& stop = {});

} // namespace warpline
