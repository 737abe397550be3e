#include "views/call_tree/flame.h"

#include <algorithm>

namespace warpline {

namespace {

/// Of the whole width. It bounds the boxes of a row.
constexpr double narrowestFlameBox = 1.0 / 1000;

/// As much of the path as the tree has. Names may hold the separator, so the text is matched rather than split.
std::uint32_t nodeOfNames(const Definitions& definitions, const CallTree& tree, std::string_view names)
{
    std::uint32_t node = 0;
    for (std::uint32_t child = 1; child < tree[node].end && !names.empty();) {
        const std::string& name = definitions[tree[child].step.function].name;
        if (names.starts_with(name) && (names.size() == name.size() || names[name.size()] == ';')) {
            names.remove_prefix(std::min(name.size() + 1, names.size()));
            node = child++;
        } else {
            child = tree[child].end;
        }
    }
    return node;
}

Nanoseconds flameTime(const PathNode& node, bool onGpu)
{
    return onGpu ? node.figures.gpu : node.figures.host;
}

void addFlameGraph(Flame& flame, const Definitions& definitions, const CallTree& tree, bool onGpu,
                   const std::stop_token& stop)
{
    const auto timeOf = [&](std::uint32_t node) { return flameTime(tree[node], onGpu); };
    const Nanoseconds whole = timeOf(flame.focus);
    if (whole.count() == 0)
        return;
    std::vector<std::uint32_t> callers;
    for (std::uint32_t node = flame.focus; node != 0; node = tree[node].parent)
        callers.push_back(node);
    PathKey key = rootKeyOf(TreeView::Flame);
    flame.rows.push_back({{.onGpu = onGpu, .time = timeOf(0), .key = key}});
    for (; !callers.empty(); callers.pop_back()) {
        const std::uint32_t node = callers.back();
        key = pathKeyBelow(key, definitions, tree[node].step);
        flame.rows.push_back({{node, 0, onGpu, node != flame.focus, 0, 1, timeOf(node), key}});
    }
    for (std::vector<std::uint32_t> callees;;) {
        throwIfStopped(stop);
        std::vector<FlameBox> row;
        for (const FlameBox& above : flame.rows.back()) {
            callees.clear();
            for (std::uint32_t i = above.node + 1; above.merged == 0 && i < tree[above.node].end; i = tree[i].end) {
                if (timeOf(i).count() > 0)
                    callees.push_back(i);
            }
            std::ranges::stable_sort(callees, std::greater{}, timeOf);
            FlameBox rest{.node = above.node, .onGpu = onGpu, .left = above.left};
            for (const std::uint32_t node : callees) {
                const double width = 1.0 * timeOf(node) / whole;
                if (width < narrowestFlameBox) {
                    ++rest.merged;
                    rest.time += timeOf(node);
                    continue;
                }
                row.push_back({node, 0, onGpu, false, rest.left, rest.left + width, timeOf(node),
                               pathKeyBelow(above.key, definitions, tree[node].step)});
                rest.left += width;
            }
            rest.right = rest.left + 1.0 * rest.time / whole;
            if (rest.merged > 0)
                row.push_back(rest);
        }
        if (row.empty())
            return;
        flame.rows.push_back(std::move(row));
    }
}

} // namespace

OptionSpec flameTimeOption()
{
    return {"time", "Flame Graph Of", OptionKind::Choice, {{"both", "Host and GPU"}, {"host", "Host"}, {"gpu", "GPU"}}};
}

Flame makeFlame(const Definitions& definitions, const CallTree& tree, const ChartOptions& options,
                const std::stop_token& stop)
{
    Flame flame{.focus = nodeOfNames(definitions, tree, options.get("focus"))};
    const bool host = options.get("time") != "gpu";
    const bool gpu = options.get("time") != "host";
    const auto hasTime = [&](const PathFigures& figures) {
        return (host && figures.host.count() > 0) || (gpu && figures.gpu.count() > 0);
    };
    while (flame.focus != 0 && !hasTime(tree[flame.focus].figures))
        flame.focus = tree[flame.focus].parent;
    if (host)
        addFlameGraph(flame, definitions, tree, false, stop);
    if (gpu)
        addFlameGraph(flame, definitions, tree, true, stop);
    return flame;
}

CallPath pathOfNode(const CallTree& tree, std::uint32_t node)
{
    CallPath path;
    for (; node != 0; node = tree[node].parent)
        path.push_back(tree[node].step);
    std::ranges::reverse(path);
    return path;
}

std::string joinedPathNames(const Definitions& definitions, const CallPath& path)
{
    std::string names;
    for (std::size_t i = 0; i < path.size(); ++i)
        names.append(i == 0 ? "" : ";").append(definitions[path[i].function].name);
    return names;
}

} // namespace warpline
