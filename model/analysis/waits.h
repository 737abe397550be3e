// Wait states of MPI and NCCL: who waited, for how long, and for whom. docs/waits.md defines the patterns.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

#include <span>

namespace warpline {

enum class WaitPattern : std::uint8_t {
    LateSender,
    LateReceiver,
    WaitAtBarrier,
    WaitAtNxN,
    LateBroadcast,
    EarlyReduce,
};

inline constexpr std::size_t waitPatternCount = indexOf(WaitPattern::EarlyReduce) + 1;

/// "late_sender", as the report prints it.
std::string_view waitPatternName(WaitPattern pattern);

/// "Late sender".
std::string_view waitPatternTitle(WaitPattern pattern);

/// The first part of a call or NCCL kernel, which it spends waiting for another to begin. It is never empty.
struct Wait {
    WaitPattern pattern{};
    TimeRange range;
    CallId call;
    CallId cause; ///< The call or kernel that came late.
};

/// All waits of a trace. Immutable. For the analyses' own use.
class WaitStates {
public:
    struct Store;
    explicit WaitStates(std::shared_ptr<const Store> store);

    /// A location's waits are numbered in the order of their starts.
    std::size_t size(LocationId location) const;
    Wait at(LocationId location, std::size_t number) const;

    /// Numbers, `first` up to `last`, among which are all that overlap `range`.
    std::pair<std::size_t, std::size_t> near(LocationId location, TimeRange range) const;

    std::optional<Wait> of(CallId call) const;

    /// How long a location has waited before `time`. Waits that overlap count once.
    Nanoseconds before(LocationId location, Nanoseconds time) const;

private:
    std::shared_ptr<const Store> m_store;
};

/// The first call scans all messages and collectives; the result is then kept for as long as the trace is open.
WaitStates queryWaitStates(const Trace& trace, const std::stop_token& stop = {});

std::optional<Wait> queryWaitOf(const Trace& trace, CallId call, const std::stop_token& stop = {});

/// In these sums a window clips waits, the longest too, and the filter chooses among the calls that wait.
struct WaitStatistics {
    WaitPattern pattern{};
    ProcessId rank{};
    std::uint64_t count = 0;
    Nanoseconds total{};
    Wait longest;
};

/// By pattern, then rank.
std::vector<WaitStatistics> queryWaits(const Trace& trace, const Scope& scope, const std::stop_token& stop = {});

struct Blame {
    ProcessId rank{};
    std::uint64_t count = 0;
    Nanoseconds caused{};
    Wait longest;
};

/// The ranks that were waited for, the worst first.
std::vector<Blame> queryBlame(const Trace& trace, const Scope& scope, const std::stop_token& stop = {});

} // namespace warpline
