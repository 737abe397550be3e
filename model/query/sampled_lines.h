// Where in the source the samples of a recording fell. The cost follows the facts in the range.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

namespace warpline {

struct SampledLine {
    FunctionId function = FunctionId::None;
    StringId place = StringId::None;
    std::uint64_t samples = 0;
};

/// Most samples first.
std::vector<SampledLine> querySampledLines(const Trace& trace, const Scope& scope, const std::stop_token& stop = {});

} // namespace warpline
