// File operations that start in the scope.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

namespace warpline {

struct IoStatistics {
    StringId file = StringId::None;
    StringId operation = StringId::None; ///< "read", "write" or "flush".
    std::uint64_t count = 0;
    std::uint64_t bytes = 0; ///< Those really moved.
    Nanoseconds total{};
};

/// By total time, longest first.
std::vector<IoStatistics> queryIo(const Trace& trace, const Scope& scope, const std::stop_token& stop = {});

} // namespace warpline
