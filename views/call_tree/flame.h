// A call tree as a flame graph that hangs from its root. Host time and GPU time each get a graph of their own.
#pragma once

#include "views/call_tree/tree_rows.h"

namespace warpline {

OptionSpec flameTimeOption();

struct FlameBox {
    std::uint32_t node = 0; ///< Node 0 is a graph's heading.
    std::uint32_t merged = 0; ///< If not zero, it stands for this many callees of `node`, each too narrow to show.
    bool onGpu = false; ///< Which graph it is in.
    bool aboveFocus = false; ///< It is not to scale.
    double left = 0; ///< From 0 to 1.
    double right = 1;
    Nanoseconds time{};
    PathKey key = 0;
};

struct Flame {
    std::vector<std::vector<FlameBox>> rows;
    std::uint32_t focus = 0;
};

Flame makeFlame(const Definitions& definitions, const CallTree& tree, const ChartOptions& options,
                const std::stop_token& stop);

CallPath pathOfNode(const CallTree& tree, std::uint32_t node);

/// As the option `focus` has it.
std::string joinedPathNames(const Definitions& definitions, const CallPath& path);

} // namespace warpline
