// The part of a trace that a query looks at.
#pragma once

#include "model/trace/definitions.h"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace warpline {

struct Filter {
    std::vector<ProcessId> ranks; ///< Ascending. Empty means all.
    std::string match; ///< A regular expression to find in a function's name or raw name. Empty means all.

    bool hasRank(ProcessId rank) const;
    bool operator==(const Filter&) const = default;
};

struct Scope {
    TimeRange range;
    Filter filter;

    bool operator==(const Scope&) const = default;
};

/// Tells whether the filter's `match` is found in a name. Throws Error if it is no regular expression.
std::function<bool(std::string_view)> nameMatcher(const Filter& filter);

/// For each function, whether the filter keeps it. Throws Error if `match` is no regular expression.
std::vector<bool> matchingFunctions(const Definitions& definitions, const Filter& filter);

/// The same without the artificial idle regions: the functions that a timeline draws.
std::vector<bool> drawnFunctions(const Definitions& definitions, const Filter& filter);

/// The locations of the filter's ranks, ascending.
std::vector<LocationId> matchingLocations(const Definitions& definitions, const Filter& filter);

/// Reads "0-3,7" for a trace of `processes` ranks. Throws Error if it is malformed or names none of them.
std::vector<ProcessId> parseRanks(std::string_view text, std::size_t processes);

/// The reverse: "0-3,7".
std::string formatRanks(const std::vector<ProcessId>& ranks);

/// Reads "1.5s", "20ms", "0.7us" or "350ns" exactly. Throws Error.
Nanoseconds parseTime(std::string_view text);

} // namespace warpline
