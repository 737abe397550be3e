// Splits the ranks' waiting into what uneven work explains and what it does not, and puts each into words.
#pragma once

#include "model/analysis/findings.h"
#include "model/analysis/findings/wait_ledger.h"

namespace warpline::lateness {

/// Its times are means over the ranks or GPUs that the filter keeps, and no time is in two of them.
struct Split {
    bool gpus = false;
    std::vector<Party> parties;

    std::size_t slowest = 0; ///< Of those that are waited for, the one with the most work.
    std::vector<std::size_t> heavy; ///< Those whose work is nearer to its than to the mean.
    double othersWork = 0; ///< The mean of the rest.
    SideTimes uneven{}; ///< Waiting that would go if all had as much work, by where it shows.

    SideTimes rest{}; ///< By its cause.
    SideTimes restPassedOn{}; ///< The part of that which shows only at a later collective.
    double restInExchanges
        = 0; ///< The part of rest[Collectives] in which neighbours take turns to wait for each other.
};

/// "Rank 2", or "Rank 2 · GPU 1" where the rank has several parties.
std::string nameOf(const Definitions& definitions, const Split& split, std::size_t place);

/// "in solve", or "outside all recorded calls".
std::string placeOf(const Definitions& definitions, FunctionId function);

Evidence evidenceOf(const Trace& trace, const Wait& wait);

Finding unevenWorkFinding(const Trace& trace, const Scope& scope, const Split& split, const std::stop_token& stop);
Finding restFinding(const Trace& trace, const Split& split, Side side);

} // namespace warpline::lateness

namespace warpline {

/// A Detector.
std::vector<Finding> findLateRanks(const Trace& trace, const Scope& scope, const std::stop_token& stop);

} // namespace warpline
