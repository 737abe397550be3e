#include "model/query/call_tree.h"

#include "model/query/forwarding.h"
#include "model/query/path_scanner.h"
#include "model/report/units.h"

#include <tbb/parallel_for_each.h>

#include <mutex>
#include <numeric>
#include <tuple>
#include <unordered_map>

namespace warpline {
namespace {

/// A lane hands its paths over when it has this many, so that memory does not grow with the threads.
constexpr std::size_t pathsPerHandover = 1 << 16;

/// Paths in the order they are met, so a parent comes before its children.
class PathTable {
public:
    std::uint32_t child(std::uint32_t parent, PathStep step)
    {
        const std::uint64_t key = (std::uint64_t{parent} << 1 | step.onGpu) << 32 | indexOf(step.function);
        const auto [entry, added] = m_children.try_emplace(key, nodes.size());
        if (added)
            nodes.push_back({step, parent});
        return entry->second;
    }

    void add(const PathTable& other)
    {
        std::vector<std::uint32_t> places(other.nodes.size());
        for (std::size_t i = 1; i < places.size(); ++i) {
            places[i] = child(places[other.nodes[i].parent], other.nodes[i].step);
            nodes[places[i]].figures.add(other.nodes[i].figures);
        }
    }

    std::vector<PathNode> nodes = std::vector<PathNode>(1);

private:
    std::unordered_map<std::uint64_t, std::uint32_t> m_children;
};

CallTree inDepthFirstOrder(std::vector<PathNode> nodes, const std::stop_token& stop)
{
    std::vector<std::uint32_t> sizes(nodes.size(), 1);
    for (std::size_t i = nodes.size(); i-- > 1;) {
        PathFigures& figures = nodes[i].figures;
        Nanoseconds& own = nodes[i].step.onGpu ? figures.gpu : figures.host;
        own = std::max(own, figures.inclusive);
        nodes[nodes[i].parent].figures.host += figures.host;
        nodes[nodes[i].parent].figures.gpu += figures.gpu;
        sizes[nodes[i].parent] += sizes[i];
    }
    std::vector<std::uint32_t> order(nodes.size() - 1);
    std::iota(order.begin(), order.end(), 1);
    std::ranges::sort(order, {}, [&](std::uint32_t i) {
        const PathNode& node = nodes[i];
        return std::tuple(node.parent, -node.figures.host, -node.figures.gpu, node.step.function, node.step.onGpu);
    });
    throwIfStopped(stop);

    // While a node's children are placed, its `end` is where the next one goes.
    CallTree tree(nodes.size());
    std::vector<std::uint32_t> places(nodes.size());
    tree[0] = {.end = 1, .figures = nodes[0].figures};
    for (const std::uint32_t i : order) {
        const std::uint32_t parent = places[nodes[i].parent];
        places[i] = tree[parent].end;
        tree[parent].end += sizes[i];
        tree[places[i]] = {nodes[i].step, parent, places[i] + 1, nodes[i].figures};
    }
    return tree;
}

} // namespace

void PathFigures::add(const PathFigures& other)
{
    kept = kept || other.kept;
    calls += other.calls;
    inclusive += other.inclusive;
    exclusive += other.exclusive;
    const auto place = [](const CallId& id) { return std::tuple(id.lane.location, id.lane.number, id.record); };
    if (other.longestDuration > longestDuration
        || (other.longestDuration == longestDuration && place(other.longest) < place(longest))) {
        longest = other.longest;
        longestDuration = other.longestDuration;
    }
}

CallTree queryCallTree(const Trace& trace, const Scope& scope, PathKind kind, const std::stop_token& stop,
                       std::size_t limit)
{
    if (trace.isRemote())
        return askServer(queryCallTree, trace, scope, kind, stop, limit);
    const PathScanner scanner(trace, scope, kind, stop);
    PathTable all;
    std::mutex mutex;
    const auto handOver = [&](const PathTable& part) {
        const std::scoped_lock lock(mutex);
        if (all.nodes.size() - 1 <= limit)
            all.add(part);
        if (all.nodes.size() - 1 > limit)
            throw TooManyPaths("There are more than " + formatCount(limit, "call path")
                               + ". Choose a shorter range, fewer ranks or fewer functions.");
    };
    tbb::parallel_for_each(scanner.lanes(), [&](LaneId lane) {
        PathTable part;
        std::vector<std::uint32_t> stack{0};
        scanner.scan(lane, [&](const ScannedPath& path, const Call&, const PathFigures& figures) {
            stack.resize(path.unchanged + 1);
            if (part.nodes.size() > pathsPerHandover + 2 * path.steps.size()) {
                handOver(std::exchange(part, {}));
                stack.resize(1);
            }
            while (stack.size() <= path.steps.size())
                stack.push_back(part.child(stack.back(), path.steps[stack.size() - 1]));
            part.nodes[stack.back()].figures.add(figures);
        });
        handOver(part);
    });
    std::vector<PathNode> nodes = std::exchange(all, {}).nodes;
    return inDepthFirstOrder(std::move(nodes), stop);
}

void visitNamedPaths(const Definitions& definitions, const CallTree& tree,
                     const std::function<void(std::string_view, const PathNode&)>& visit, const std::stop_token& stop)
{
    std::string path;
    std::vector<std::size_t> lengths(tree.size());
    for (std::size_t i = 1; i < tree.size(); ++i) {
        throwIfStopped(stop);
        path.resize(lengths[tree[i].parent]);
        path.append(tree[i].parent == 0 ? "" : ";").append(definitions[tree[i].step.function].name);
        lengths[i] = path.size();
        visit(path, tree[i]);
    }
}

} // namespace warpline
