// The parts of a filter as people write and read them. Ranks and times are read in scope.h.
#pragma once

#include "model/query/scope.h"

namespace warpline {

/// Reads "0-3,7". The result ascends. Throws Error.
std::vector<std::uint32_t> parseTags(std::string_view text);
std::string formatTags(const std::vector<std::uint32_t>& tags);

/// Reads "512", "512B", "1.5MB" or "64KiB" exactly. Throws Error, also if that is no whole number of bytes.
std::uint64_t parseBytes(std::string_view text);

/// Short forms that parseBytes() and parseTime() read back unchanged: "64 KiB", "1.5 ms".
std::string formatExactBytes(std::uint64_t bytes);
std::string formatExactTime(Nanoseconds time);

struct FilterPart {
    std::string text; ///< Short, but it may quote the trace or the user: "Ranks 0-3 of 64", "Calls ≥ 1 ms".
    Filter without; ///< The filter with this part removed.
};

/// The parts that are in force.
std::vector<FilterPart> describeFilter(const Definitions& definitions, const Filter& filter);

} // namespace warpline
