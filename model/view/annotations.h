// What a user adds to a trace: groups, colours and markers. They go by name, so they also fit another trace.
#pragma once

#include "model/trace/definitions.h"

#include <map>

namespace warpline {

/// A group of the user's own, or a change to the built-in group of that name.
struct GroupEdit {
    std::string name;
    std::string match; ///< A regular expression, as in Filter. The functions that it finds join the group.
    std::vector<std::string> functions; ///< Raw names. These join it too, whatever another group's `match` says.
    std::optional<Color> color;

    bool operator==(const GroupEdit&) const = default;
};

struct Annotations {
    std::vector<GroupEdit> groups; ///< Of two that take a function, the later has it.
    std::map<std::string, Color> functionColors; ///< By raw name.
    std::vector<Marker> markers;

    bool operator==(const Annotations&) const = default;
};

/// Saved views may hold 235 groups of the user's own, however many are built in.
inline constexpr std::size_t mostGroups = groupCount + 235;
static_assert(mostGroups <= UINT8_MAX);

/// Throws Error if a `match` is no regular expression, or there would be more than mostGroups.
Definitions annotate(Definitions definitions, const Annotations& annotations);

} // namespace warpline
