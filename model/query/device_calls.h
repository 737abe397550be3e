// Single operations of one GPU.
#pragma once

#include "model/query/calls.h"

namespace warpline {

/// The longest kernel or copy that overlaps the scope on the streams of a rank's device. A scan.
std::optional<Call> queryLongestOnDevice(const Trace& trace, ProcessId rank, std::int64_t device, const Scope& scope,
                                         const std::stop_token& stop = {});

} // namespace warpline
