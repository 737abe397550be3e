// Kernels and copies. These queries take whole operations that start in the scope.
#pragma once

#include "model/query/calls.h"
#include "model/trace/operations.h"

namespace warpline {

struct Operation {
    LocationId location = LocationId::None;
    std::optional<CallId> call; ///< Its box in the timeline. A copy that a host thread recorded has none.
    OperationKind kind = OperationKind::Kernel;
    FunctionId function = FunctionId::None;
    Nanoseconds start{};
    Nanoseconds duration{};
    std::optional<CallId> launch;
    std::optional<Nanoseconds> launchTime; ///< The start of the launch call.
    Direction direction = Direction::Unknown;
    std::optional<std::uint64_t> bytes;
    Extent grid{};
    Extent block{};
    std::optional<std::uint64_t> registers;
    std::optional<std::uint64_t> sharedBytes;
};

/// Every kernel, by start.
std::vector<Operation> queryLaunches(const Trace& trace, const Scope& scope, const std::stop_token& stop = {});

/// From the start of a launch call to the start of what it launched.
struct LaunchLink {
    CallId launch;
    CallId operation;
    Nanoseconds launchTime{};
    Nanoseconds start{};
};

} // namespace warpline
