// What each GPU did with its time, and why its streams stood idle. A window clips operations and gaps.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

#include <array>

namespace warpline {

struct DeviceTime {
    ProcessId rank{};
    std::int64_t device = 0;
    TimeRange span; ///< From the first start to the last end.
    Nanoseconds compute{};
    Nanoseconds communication{};
    Nanoseconds overlapped{};
    Nanoseconds busy{}; ///< The union of kernels, copies and memsets.

    Nanoseconds idle() const { return span.length() - busy; }
};

/// By rank, then device.
std::vector<DeviceTime> queryDeviceTimes(const Trace& trace, const Scope& scope, const std::stop_token& stop = {});

enum class IdleCause : std::uint8_t { HostWait, KernelWait, Other };

inline constexpr std::size_t idleCauseCount = indexOf(IdleCause::Other) + 1;

/// "host_wait", as the report prints it.
std::string_view idleCauseName(IdleCause cause);

struct IdleGap {
    TimeRange range;
    IdleCause cause{};
    CallId next; ///< The operation that ends it.
    std::optional<CallId> launch; ///< Of that operation.
};

struct IdleStatistics {
    std::uint64_t gaps = 0;
    Nanoseconds total{};
    IdleGap longest;
};

/// What was on top of the launching thread's stack while a stream waited for the host.
struct GapFiller {
    FunctionId function = FunctionId::None; ///< None for time outside all recorded calls.
    Nanoseconds total{};
    std::optional<CallId> longest;
};

struct GpuIdle {
    std::array<IdleStatistics, idleCauseCount> causes;
    std::vector<GapFiller> fillers; ///< The largest first.
};

/// The gaps between the operations of each stream.
GpuIdle queryGpuIdle(const Trace& trace, const Scope& scope, const std::stop_token& stop = {});

} // namespace warpline
