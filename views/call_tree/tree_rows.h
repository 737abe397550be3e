// The rows of a call tree that are open to view, as a chart's options have them.
#pragma once

#include "model/query/call_branches.h"
#include "views/core/chart_options.h"

#include <set>

namespace warpline {

/// In the order of treeViewOption().
enum class TreeView : std::uint8_t { TopDown, BottomUp, Flame };

/// In the order of treeSortOption().
enum class TreeColumn : std::uint8_t { Share, Inclusive, Exclusive, Gpu, Calls, Name };

inline constexpr std::size_t treeColumnCount = indexOf(TreeColumn::Name) + 1;

OptionSpec treeViewOption();
OptionSpec treeSortOption();
TreeView treeViewOf(const ChartOptions& options);

/// A hash of a path's names, so it holds for any range and any trace.
using PathKey = std::uint64_t;

PathKey rootKeyOf(TreeView view);
PathKey pathKeyBelow(PathKey parent, const Definitions& definitions, PathStep step);

/// The rows that the user has opened and closed. Once `open` has the root, the hottest path no longer opens by itself.
struct TreeFolds {
    explicit TreeFolds(const ChartOptions& options);
    void set(PathKey key, bool isOpen);
    ChartOptions storedIn(ChartOptions options) const;

    std::set<PathKey> open;
    std::set<PathKey> closed;
};

struct TreeRow {
    PathStep step;
    PathFigures figures;
    PathKey key = 0;
    int parent = -1;
    int depth = 0;
    bool isLeaf = true;
    bool isOpen = false;
};

struct TreeRows {
    /// Outermost caller first, in either direction.
    CallPath pathOf(int row) const;

    std::vector<TreeRow> rows;
    TreeView view = TreeView::TopDown;
    TreeColumn sortColumn = TreeColumn::Inclusive;
    bool ascending = false;
    bool hasInclusive = true;
    bool cut = false; ///< There are more than mostTreeRows.
    std::size_t widestName = 0; ///< In letters, with its indent.
    Nanoseconds host{}; ///< Of the whole tree.
    Nanoseconds gpu{};
};

inline constexpr std::size_t mostTreeRows = 50'000;

TreeRows makeTreeRows(const Definitions& definitions, const CallTree& tree, const Filter& filter,
                      const ChartOptions& options, const std::stop_token& stop);

} // namespace warpline
