// The kinds of GPU findings: what mending each would save, and how to say so.
#pragma once

#include "model/analysis/findings/gpu_ledger.h"

namespace warpline::gpu {

/// Zero if the account has fewer entries than `fewest`.
inline Nanoseconds lostTo(const Account& account, std::uint64_t fewest = 0)
{
    return account.count >= fewest ? account.running + account.idle : Nanoseconds{};
}

/// The accounts of one finding, as means over the devices.
struct Tally {
    Nanoseconds cost{};
    Nanoseconds lost{};
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    double durationEach = 0; ///< Of an operation or gap, in nanoseconds.
    double bytesEach = 0;
    std::string gpu; ///< The subject of a sentence.
    std::string functions; ///< "load (12 ms) and parse (3 ms)".
    std::string chiefFunction; ///< If one stands out.
    bool spread = true; ///< No function stands out, nor does the code that was not recorded.
};

struct Rule {
    std::string_view kind;
    std::vector<Activity> accounts;
    Nanoseconds (*saving)(const Ledger&);
    std::string_view example;
    std::string_view advice;
    std::pair<std::string, std::string> (*words)(const Tally&); ///< The title and the sentence.
    double leastShareIfSpread = 0; ///< Of the phase.
};

const std::vector<Rule>& rules();

} // namespace warpline::gpu
