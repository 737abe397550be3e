#include "views/call_tree/flame.h"

#include "views/core/text.h"

#include <QPainter>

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

FlameLayout::FlameLayout(const Scene& scene, const CallTree& tree, const Flame& flame, const QRect& area, int firstRow)
    : m_scene(scene)
    , m_tree(tree)
    , m_flame(flame)
    , m_area(area)
    , m_firstRow(firstRow)
{
}

QRect FlameLayout::boxRect(int row, const FlameBox& box) const
{
    const int left = std::min(qRound(box.left * m_area.width()), m_area.width() - 1);
    return {m_area.left() + left, m_area.top() + (row - m_firstRow) * rowHeight(m_scene),
            std::max(qRound(box.right * m_area.width()) - left, 1), rowHeight(m_scene)};
}

const FlameBox* FlameLayout::boxAt(QPoint position) const
{
    const int row = m_firstRow + (position.y() - m_area.top()) / rowHeight(m_scene);
    if (!m_area.contains(position) || row >= std::min<int>(m_firstRow + visibleRows(), m_flame.rows.size()))
        return nullptr;
    const auto& boxes = m_flame.rows[row];
    // The one that is painted last is on top.
    const auto found = std::find_if(boxes.rbegin(), boxes.rend(),
                                    [&](const FlameBox& box) { return boxRect(row, box).contains(position); });
    return found == boxes.rend() ? nullptr : &*found;
}

QString FlameLayout::labelOf(const FlameBox& box) const
{
    if (box.merged > 0)
        return countText(box.merged, "narrow callee");
    if (box.node == 0)
        return box.onGpu ? "GPU time, by launching path" : "Host time";
    return functionLabel(m_scene.definitions()[m_tree[box.node].step.function]);
}

void FlameLayout::paintBox(QPainter& painter, const FlameBox& box, const QRect& rect) const
{
    const Theme& theme = m_scene.theme;
    const PathNode& node = m_tree[box.node];
    if (box.node == 0 && box.merged == 0) {
        const QString heading = labelOf(box) + " · " + durationText(box.time);
        painter.setPen(m_flame.focus == 0 ? theme.muted() : theme.accent());
        drawElided(painter, rect, m_flame.focus == 0 ? heading : "‹ " + heading);
        return;
    }
    // Pale boxes only lead to the time that is shown: it is not their own.
    const bool pale = box.aboveFocus || !node.figures.kept || node.step.onGpu != box.onGpu;
    const QRgb color = box.merged > 0
        ? mixColors(theme.base().rgb(), theme.muted().rgb(), 0.5)
        : mixColors(theme.base().rgb(), m_scene.color(node.step.function), pale ? 0.35 : 1);
    painter.fillRect(rect.adjusted(0, 0, rect.width() > 2 ? -1 : 0, -1), QColor(color));
    const QRect inside = rect.adjusted(4, 0, -4, -1);
    if (inside.width() < m_scene.line() * 3 / 2)
        return;
    const QString name = labelOf(box);
    const QString full = name + "  " + durationText(box.time);
    const bool timed = box.onGpu || box.merged > 0 || (node.figures.kept && node.figures.inclusive == box.time);
    painter.setPen(inkOn(color));
    drawElided(painter, inside, timed && painter.fontMetrics().horizontalAdvance(full) < inside.width() ? full : name);
}

void FlameLayout::paint(QPainter& painter, std::optional<PathKey> marked) const
{
    painter.setFont(m_scene.font);
    std::vector<QRect> outlined;
    for (int row = m_firstRow; row < std::min<int>(m_firstRow + visibleRows(), m_flame.rows.size()); ++row) {
        for (const FlameBox& box : m_flame.rows[row]) {
            paintBox(painter, box, boxRect(row, box));
            if (box.key == marked)
                outlined.push_back(boxRect(row, box).adjusted(0, 0, -1, -1));
        }
    }
    painter.setPen(QPen(m_scene.theme.text(), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.setBrush(Qt::NoBrush);
    for (const QRect& rect : outlined)
        painter.drawRect(rect);
}

} // namespace warpline
