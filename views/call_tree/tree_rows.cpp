#include "views/call_tree/tree_rows.h"

#include <QByteArrayList>
#include <fmt/format.h>

#include <algorithm>

namespace warpline {

namespace {

constexpr int deepestHotRow = 32;

std::set<PathKey> parsePathKeys(const std::string& text)
{
    std::set<PathKey> keys;
    for (const QByteArray& word : QByteArray::fromStdString(text).split(',')) {
        if (const PathKey key = word.toULongLong(nullptr, 16); key != 0)
            keys.insert(key);
    }
    return keys;
}

/// What a column sorts by. GPU work has no host time, so it follows the host calls, by its own time.
std::pair<std::int64_t, std::int64_t> branchWeight(const CallBranch& branch, TreeColumn column)
{
    const PathFigures& figures = branch.figures;
    const std::int64_t exclusive = branch.step.onGpu ? 0 : figures.exclusive.count();
    switch (column) {
    case TreeColumn::Exclusive:
        return {exclusive, figures.gpu.count()};
    case TreeColumn::Gpu:
        return {figures.gpu.count(), branch.step.onGpu};
    case TreeColumn::Calls:
        return {figures.calls, figures.host.count()};
    default:
        return {figures.host.count(), figures.gpu.count()};
    }
}

void sortBranches(std::vector<CallBranch>& branches, const Definitions& definitions, const TreeRows& rows)
{
    const auto isLess = [&](const CallBranch& first, const CallBranch& second) {
        if (rows.sortColumn != TreeColumn::Name)
            return branchWeight(first, rows.sortColumn) < branchWeight(second, rows.sortColumn);
        return qstricmp(definitions[first.step.function].shortName.c_str(),
                        definitions[second.step.function].shortName.c_str())
            < 0;
    };
    std::ranges::stable_sort(branches, [&](const CallBranch& first, const CallBranch& second) {
        return rows.ascending ? isLess(first, second) : isLess(second, first);
    });
}

/// Null if none has any time in that column.
const CallBranch* hottestBranch(const std::vector<CallBranch>& branches, TreeColumn column)
{
    const auto found
        = std::ranges::max_element(branches, {}, [&](const CallBranch& each) { return branchWeight(each, column); });
    return found != branches.end() && branchWeight(*found, column).first > 0 ? &*found : nullptr;
}

} // namespace

OptionSpec treeViewOption()
{
    return {"view",
            "View",
            OptionKind::Choice,
            {{"top-down", "Top-down"}, {"bottom-up", "Bottom-up"}, {"flame", "Flame graph"}}};
}

OptionSpec treeSortOption()
{
    return {"sort",
            "Sort By",
            OptionKind::Choice,
            {{"share", "Share"},
             {"inclusive", "Inclusive"},
             {"exclusive", "Exclusive"},
             {"gpu", "GPU"},
             {"calls", "Calls"},
             {"name", "Name"}}};
}

TreeView treeViewOf(const ChartOptions& options)
{
    return static_cast<TreeView>(chosenPlace(treeViewOption(), options));
}

PathKey rootKeyOf(TreeView view)
{
    return view == TreeView::BottomUp ? 2 : 1;
}

PathKey pathKeyBelow(PathKey parent, const Definitions& definitions, PathStep step)
{
    // FNV-1a, because the keys are saved, and qHash may differ between machines and versions.
    constexpr PathKey prime = 0x100000001b3;
    PathKey key = ((parent ^ 0xcbf29ce484222325) * prime ^ PathKey{step.onGpu}) * prime;
    for (const char character : definitions[step.function].rawName)
        key = (key ^ static_cast<unsigned char>(character)) * prime;
    return key;
}

TreeFolds::TreeFolds(const ChartOptions& options)
    : open(parsePathKeys(options.get("open")))
    , closed(parsePathKeys(options.get("closed")))
{
}

void TreeFolds::set(PathKey key, bool isOpen)
{
    (isOpen ? open : closed).insert(key);
    (isOpen ? closed : open).erase(key);
}

ChartOptions TreeFolds::storedIn(ChartOptions options) const
{
    options.set("open", fmt::format("{:x}", fmt::join(open, ",")));
    options.set("closed", fmt::format("{:x}", fmt::join(closed, ",")));
    return options;
}

CallPath TreeRows::pathOf(int row) const
{
    CallPath path;
    for (; row >= 0; row = rows[row].parent)
        path.push_back(rows[row].step);
    if (view != TreeView::BottomUp)
        std::ranges::reverse(path);
    return path;
}

TreeRows makeTreeRows(const Definitions& definitions, const CallTree& tree, const Filter& filter,
                      const ChartOptions& options, const std::stop_token& stop)
{
    TreeRows result{.view = treeViewOf(options), .host = tree[0].figures.host, .gpu = tree[0].figures.gpu};
    const bool bottomUp = result.view == TreeView::BottomUp;
    const TreeColumn shareColumn = bottomUp ? TreeColumn::Exclusive : TreeColumn::Inclusive;
    // Sums by path cannot tell whether a kept recursive call lies inside a kept or a hidden one.
    result.hasInclusive = !bottomUp || !filter.duration.most;
    result.sortColumn = static_cast<TreeColumn>(chosenPlace(treeSortOption(), options));
    if (result.sortColumn == TreeColumn::Share || (result.sortColumn == TreeColumn::Inclusive && !result.hasInclusive))
        result.sortColumn = shareColumn;
    result.ascending = (result.sortColumn == TreeColumn::Name) != options.isOn("reverse", false);
    const TreeFolds folds(options);
    const bool openAll = options.isOn("expand-all", false);

    struct Waiting {
        CallBranch branch;
        int parent;
        bool hotOnHost;
        bool hotOnGpu;
    };
    std::vector<Waiting> stack;
    const auto pushBranches = [&](const Waiting& above, int row) {
        throwIfStopped(stop);
        auto branches = branchesOf(tree, above.branch, bottomUp ? TreeDirection::BottomUp : TreeDirection::TopDown);
        sortBranches(branches, definitions, result);
        const CallBranch* onHost = above.hotOnHost ? hottestBranch(branches, shareColumn) : nullptr;
        const CallBranch* onGpu = above.hotOnGpu ? hottestBranch(branches, TreeColumn::Gpu) : nullptr;
        for (std::size_t i = branches.size(); i-- > 0;) {
            CallBranch* branch = &branches[i];
            stack.push_back({std::move(*branch), row, branch == onHost, branch == onGpu});
        }
    };
    // Bottom-up, one function's callers would push all other functions out of sight.
    const bool opensHottest = !bottomUp && !folds.open.contains(rootKeyOf(result.view));
    pushBranches({{}, -1, opensHottest, opensHottest}, -1);
    while (!stack.empty() && result.rows.size() < mostTreeRows) {
        const Waiting next = std::move(stack.back());
        stack.pop_back();
        const TreeRow* parent = next.parent < 0 ? nullptr : &result.rows[next.parent];
        TreeRow row{next.branch.step,
                    next.branch.figures,
                    pathKeyBelow(parent ? parent->key : rootKeyOf(result.view), definitions, next.branch.step),
                    next.parent,
                    parent ? parent->depth + 1 : 0,
                    next.branch.isLeaf};
        const bool hot = (next.hotOnHost || next.hotOnGpu) && row.depth < deepestHotRow;
        row.isOpen = !row.isLeaf && !folds.closed.contains(row.key) && (openAll || hot || folds.open.contains(row.key));
        result.rows.push_back(row);
        result.widestName
            = std::max(result.widestName, definitions[row.step.function].shortName.size() + row.depth * 3 / 2);
        if (row.isOpen)
            pushBranches(next, static_cast<int>(result.rows.size()) - 1);
    }
    result.cut = !stack.empty();
    return result;
}

} // namespace warpline
