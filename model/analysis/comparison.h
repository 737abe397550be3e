// What changed between two runs, by function and kernel. It costs a function summary of each.
#pragma once

#include "model/analysis/function_pairs.h"
#include "model/query/scope.h"
#include "model/query/trace.h"

#include <optional>
#include <stop_token>

namespace warpline {

struct ComparedRun {
    Trace trace;
    Scope scope;
};

/// The base, then the new run. All arrays of two follow this order.
using ComparedRuns = std::array<ComparedRun, 2>;

struct TimeChange {
    Nanoseconds base{};
    Nanoseconds next{};

    Nanoseconds change() const { return next - base; }

    /// 0.05 for 5% slower. Empty where there is no base.
    std::optional<double> share() const;

    /// Whether it is slower by more than `limit`, a share. Any time is, against none.
    bool exceeds(double limit) const { return next > base && share().value_or(limit + 1) > limit; }
};

struct ComparisonRow {
    FunctionPair pair;
    std::array<bool, 2> present{}; ///< In the scope.
    std::array<double, 2> calls{};
    TimeChange time; ///< Exclusive.
    std::optional<TimeChange> inclusive; ///< Empty if the row sums functions that may call each other.

    /// "slower", "faster", "same", "only in base" or "only in new".
    std::string_view status() const;
};

struct RunComparison {
    std::array<std::size_t, 2> ranks{}; ///< Those in the scope that have calls.
    TimeChange duration; ///< Of the part of each run that is in its window.

    /// Only under a filter's `match`: the time inside the rows' functions, with what they call, counted once.
    std::optional<TimeChange> matched;
    std::vector<ComparisonRow> rows; ///< The largest change first, in either direction.

    /// Whether calls and times, other than the duration, are means over the ranks instead of sums.
    bool isPerRank() const { return ranks[0] != ranks[1] && ranks[0] > 0 && ranks[1] > 0; }
};

/// A name that a filter matches or hides in one run is matched or hidden in both, however the other spells it.
RunComparison compareRuns(const ComparedRuns& runs, const std::vector<FunctionPair>& pairs,
                          const std::stop_token& stop = {});
RunComparison compareRuns(const ComparedRuns& runs, const std::stop_token& stop = {});

/// Reads "5%" or "0.5%" as a share. Throws Error.
double parseSlowdownLimit(std::string_view text);

/// The start of the earliest call of any of `functions`.
std::optional<Nanoseconds> queryFirstCallStart(const Trace& trace, const std::vector<FunctionId>& functions,
                                               const std::stop_token& stop = {});

} // namespace warpline
