// A request of each kind that a client can send, with arguments that fit a trace.
#pragma once

#include "model/query/scope.h"
#include "model/remote/protocol.h"

namespace warpline::test {

/// The trace must have calls, messages, kernels and counters.
std::vector<remote::Request> everyRequest(const Trace& trace, const Scope& scope);

/// The bytes of its rows and its result. Throws what the query throws.
std::string answerTo(const remote::Request& request, const Trace& trace);

} // namespace warpline::test
