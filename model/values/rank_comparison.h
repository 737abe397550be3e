// Pairs the checks of one rank, in the order of the new run.
//
// A first pass counts each name's checks, so that missing ones need no search. Memory follows the number of names, plus
// 8 bytes for each check that the base has ahead of the new run's order.
#pragma once

#include "model/values/check_pair.h"

namespace warpline::values {

struct TimedDifference {
    std::uint64_t time = 0; ///< In the new run. It never falls within a rank.
    std::uint64_t number = 0; ///< Among those of its rank.
    Difference difference;
};

/// The hash of each name, and how many of its checks a rank had passed.
using PassedChecks = std::vector<std::pair<std::size_t, std::uint64_t>>;

struct RankComparison {
    /// The first of each kind. Of a name's missing checks, only the first is here.
    std::vector<TimedDifference> differences;
    PassedChecks passed; ///< Before the first difference.
    std::vector<NameSummary> names;
    std::map<std::filesystem::path, std::string> damage;
    std::uint64_t pairs = 0;
};

struct RankTask {
    std::uint32_t rank;
    const std::array<RunFiles, 2>& runs;
    const ComparisonOptions& options;
    DecoderPool& decoders;
    std::function<void(const CheckResult&)> onCheck; ///< May be empty.
    std::function<void(std::uint64_t)> onBytes; ///< Of the new run's files, as they are done.
};

RankComparison compareRank(const RankTask& task);

/// All but the name. The first difference is that of the lowest occurrence, and then rank.
void addToSummary(NameSummary& total, const NameSummary& part);

constexpr bool isMissing(Verdict verdict)
{
    return verdict == Verdict::OnlyInBase || verdict == Verdict::OnlyInNew;
}

} // namespace warpline::values
