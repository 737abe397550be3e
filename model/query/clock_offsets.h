// Whether the ranks' clocks disagree, and by how much. Both go by collectives in which all members wait for each other.
#pragma once

#include "model/trace/definitions.h"

#include <stop_token>

namespace warpline {

class Index;

/// For each process, what to add to its times. The first of the ranks that collectives connect has zero, and a rank
/// that they connect to no other has none.
using ClockOffsets = std::vector<std::optional<Nanoseconds>>;

/// Makes the members of a collective end together, by the median.
ClockOffsets queryClockOffsets(const Index& index, const std::stop_token& stop = {});

/// Counts the collectives that end on one rank before they start on another, unless offsets would mend none.
std::optional<Problem> queryClockSkew(const Index& index, const std::stop_token& stop = {});

} // namespace warpline
