// Asks the library of an interface which counters exist. A child does that, since PAPI and CUPTI leave threads,
// descriptors and variables behind that the program would inherit.
#pragma once

#include "collector/launch/interfaces.h"

namespace warpline::launch {

struct CounterAnswer {
    std::vector<std::pair<std::string, std::string>> counters; ///< Name and description.
    std::string obstacle; ///< Why it cannot tell, if it cannot.
};

/// Without `names`, the counters of this machine. Otherwise those of `names` that do not exist.
CounterAnswer queryCounters(const Interface& interface, const std::filesystem::path& libraries,
                            const std::vector<std::string>& names = {});

/// Throws Error if the settings name a counter that is known not to exist.
void checkCounterNames(const Interface& interface, const Settings& settings);

} // namespace warpline::launch
