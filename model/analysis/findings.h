// Why a run is slow, in words and with evidence.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

namespace warpline {

struct Evidence {
    std::string label; ///< "The longest wait: 12 ms on rank 3".
    TimeRange range; ///< What to zoom to, with some context.
    std::optional<CallId> call; ///< What to select.
    std::vector<ProcessId> ranks; ///< Whose rows show it, ascending. A few at most.
};

enum class Phase : std::uint8_t { StartUp, SteadyState, WindDown };

/// "start-up", "steady state" or "wind-down".
std::string_view phaseName(Phase phase);

/// Its texts are plain, and may hold names from the trace.
struct Finding {
    std::string kind; ///< Stable, for scripts: "late-rank".
    std::string title; ///< A few words: "Rank 2 is overloaded".
    std::string sentence; ///< What happens, with its figures.
    std::string advice; ///< What to try.

    /// The time that it takes from the run: for ranks or devices that work side by side, their mean, never their sum.
    Nanoseconds cost{};
    Phase phase = Phase::SteadyState;
    std::string caveat; ///< Why the figure is uncertain, if it is.
    std::vector<Evidence> evidence; ///< The best first; at least one.
};

struct Diagnosis {
    TimeRange range; ///< What was looked at.
    TimeRange steady; ///< The part of it after start-up and before wind-down.
    std::vector<Finding> findings; ///< The costliest first. None for a healthy run.
    std::vector<std::string> caveats; ///< What the trace cannot tell, whether or not anything was found.
};

Diagnosis queryDiagnosis(const Trace& trace, const Scope& scope, const std::stop_token& stop = {});

} // namespace warpline
