// Where the checks of a recording stand in its trace.
#pragma once

#include "model/query/calls.h"

#include <unordered_map>

namespace warpline::values {

/// By CheckHeader::id. The cost follows the facts of the trace.
std::unordered_map<std::uint64_t, CallId> queryCheckCalls(const Trace& trace, const std::stop_token& stop = {});

/// "solver.c:12", or empty.
std::string placeOfCheck(const Trace& trace, CallId check);

/// What came before a check on its rank.
struct Forerunner {
    std::string text; ///< "kernel relax", "message from Rank 1 in MPI_Recv", "MPI_Allreduce".
    Call call;
};

/// The kernel, received message or collective that ended last before the check had its data.
std::optional<Forerunner> queryForerunner(const Trace& trace, CallId check, const std::stop_token& stop = {});

} // namespace warpline::values
