#include "model/query/call_branches.h"

#include <unordered_map>

namespace warpline {
namespace {

std::vector<CallBranch> calleeBranches(const CallTree& tree, std::uint32_t node)
{
    std::vector<CallBranch> branches;
    for (std::uint32_t i = node + 1; i < tree[node].end; i = tree[i].end)
        branches.push_back({tree[i].step, tree[i].figures, tree[i].end == i + 1, {{i, i}}});
    return branches;
}

std::vector<CallBranch> callerBranches(const CallTree& tree, const CallBranch& callee)
{
    std::vector<CallBranch> branches;
    std::vector<std::uint32_t> countedUpTo;
    std::unordered_map<std::uint64_t, std::size_t> placeOfStep;
    const auto add = [&](std::uint32_t last, std::uint32_t first) {
        const PathStep step = tree[first].step;
        const auto [entry, added] = placeOfStep.try_emplace(indexOf(step.function) << 1 | step.onGpu, branches.size());
        if (added) {
            branches.push_back({.step = step, .isLeaf = true});
            countedUpTo.push_back(0);
        }
        CallBranch& branch = branches[entry->second];
        branch.nodes.emplace_back(last, first);
        branch.isLeaf = branch.isLeaf && tree[first].parent == 0;
        PathFigures figures = tree[last].figures;
        if (last < countedUpTo[entry->second]) {
            figures.inclusive = {};
        } else {
            countedUpTo[entry->second] = tree[last].end;
            branch.figures.host += figures.host;
            branch.figures.gpu += figures.gpu;
        }
        branch.figures.add(figures);
    };
    for (std::uint32_t i = 1; callee.nodes.empty() && i < tree.size(); ++i) {
        if (tree[i].figures.kept)
            add(i, i);
    }
    for (const auto& [last, first] : callee.nodes) {
        if (tree[first].parent != 0)
            add(last, tree[first].parent);
    }
    return branches;
}

} // namespace

std::vector<CallBranch> branchesOf(const CallTree& tree, const CallBranch& branch, TreeDirection direction)
{
    if (direction == TreeDirection::BottomUp)
        return callerBranches(tree, branch);
    return calleeBranches(tree, branch.nodes.empty() ? 0 : branch.nodes.front().first);
}

} // namespace warpline
