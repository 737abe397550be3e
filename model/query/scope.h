// The part of a trace that a query looks at.
#pragma once

#include "model/trace/definitions.h"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace warpline {

/// Both ends are inside.
template <class Value>
struct Bounds {
    std::optional<Value> least;
    std::optional<Value> most;

    bool isSet() const { return least || most; }
    bool contains(Value value) const { return (!least || *least <= value) && (!most || value <= *most); }
    bool operator==(const Bounds&) const = default;
};

/// An empty list keeps all.
struct MessageCriteria {
    std::vector<std::uint32_t> tags; ///< Ascending.
    std::vector<std::string> communicators; ///< By name.
    Bounds<std::uint64_t> bytes;
    Bounds<Nanoseconds> time; ///< From the send to the end of the receive.

    bool operator==(const MessageCriteria&) const = default;
};

/// A filter only leaves things out. It never changes the figures of a call that it keeps: the time of a hidden call
/// does not go to its caller.
struct Filter {
    std::vector<ProcessId> ranks; ///< Ascending. Empty means all.
    std::string match; ///< A regular expression to find in a function's name or raw name. Empty means all.
    std::vector<std::string> hiddenFunctions; ///< Raw names, ascending.
    std::vector<std::string> hiddenGroups; ///< Names in Definitions::groups, ascending.
    Bounds<Nanoseconds> duration; ///< Of calls, kernels and copies, before any clipping.
    MessageCriteria messages;

    bool hasRank(ProcessId rank) const;

    /// Whether matchingFunctions() may leave any out.
    bool narrowsFunctions() const { return !match.empty() || !hiddenFunctions.empty() || !hiddenGroups.empty(); }
    bool narrowsCalls() const { return narrowsFunctions() || duration.isSet(); }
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

/// The same, but true only for those among `functions`.
std::vector<bool> matchingFunctionsAmong(const Definitions& definitions, const Filter& filter,
                                         const std::vector<FunctionId>& functions);

/// As matchingFunctions(), without the artificial idle regions: the functions that a timeline draws.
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
