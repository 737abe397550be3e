// The calls or messages behind a figure, such as a histogram's bar or a matrix's cell.
#pragma once

#include "model/query/trace.h"

#include <variant>

namespace warpline {

using Instance = std::variant<CallId, MessageId>;

inline constexpr std::size_t mostInstances = 100'000;

struct Instances {
    std::vector<Instance> first; ///< In order of time, and no more than mostInstances.
    std::uint64_t total = 0;
};

/// Runs queries, on any thread.
using InstanceFinder = std::function<Instances(const Trace&, const std::stop_token&)>;

} // namespace warpline
