// The comparison of two runs' values, with each check's place in the traces. All of it is work for a background job.
#pragma once

#include "model/values/check_calls.h"
#include "model/values/comparison.h"

#include <memory>

namespace warpline {

struct RunWithValues {
    Trace trace;
    std::filesystem::path path;
};

using RunsWithValues = std::array<RunWithValues, 2>;
using CheckIds = std::array<std::optional<std::uint64_t>, 2>;
using CheckCalls = std::array<std::unordered_map<std::uint64_t, CallId>, 2>;

/// How a plot marks an error, from harmless to worst.
enum class ErrorKind : std::uint8_t { Agrees, Diverges, NotFinite, Unpaired };

ErrorKind errorKindOf(values::Verdict verdict);

struct PlacedCheck {
    values::CheckResult result;
    std::array<std::optional<Call>, 2> calls;

    /// The new run, unless only the base has the call.
    std::size_t side() const { return calls[1] ? 1 : 0; }
    Nanoseconds time() const { return calls[side()]->start; }
};

struct CheckContext {
    std::array<std::optional<Call>, 2> calls;
    std::array<std::optional<values::Forerunner>, 2> forerunners;
    std::string place;
};

struct ValueFindings {
    static constexpr std::size_t mostDifferences = 200;

    values::ValueComparison comparison;

    /// By time. Of a name's checks of one kind in a two-thousandth of the run, only the worst is here.
    std::vector<PlacedCheck> checks;
    std::uint64_t unplaced = 0; ///< Checks that neither trace has a call for.
    CheckContext first; ///< Of the first divergence.
    std::shared_ptr<const CheckCalls> calls;
};

/// `calls` may be those of earlier findings, or null. Throws Error or Cancelled.
ValueFindings findValueDifferences(const RunsWithValues& runs, std::shared_ptr<const CheckCalls> calls,
                                   const values::Tolerance& tolerance, const std::function<void(double)>& progress,
                                   const std::stop_token& stop);

CheckContext findCheckContext(const RunsWithValues& runs, const CheckCalls& calls, const CheckIds& ids,
                              const std::stop_token& stop);

} // namespace warpline
