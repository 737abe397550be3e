// Walks a call tree one level at a time, from callers to callees or the other way.
#pragma once

#include "model/query/call_tree.h"

namespace warpline {

enum class TreeDirection : std::uint8_t { TopDown, BottomUp };

/// Top-down, one path. Bottom-up, all paths that end in one chain of functions: the figures are those of the chain's
/// innermost function, with recursion counted once, and `step` is its outermost.
struct CallBranch {
    PathStep step;
    PathFigures figures;
    bool isLeaf = false;

    /// For each of its paths, ascending: the node where that ends, and the node of `step`. Empty for the tree's root.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> nodes;
};

/// In no particular order. `{}` is the root.
std::vector<CallBranch> branchesOf(const CallTree& tree, const CallBranch& branch, TreeDirection direction);

} // namespace warpline
