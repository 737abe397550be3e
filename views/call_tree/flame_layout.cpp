#include "views/call_tree/flame_layout.h"

#include "views/core/text.h"

#include <QPainter>

#include <algorithm>

namespace warpline {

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
