#include "views/core/legend.h"

#include "views/core/text.h"

#include <QPainter>

namespace warpline {

namespace {

std::vector<QRect> legendCells(const Scene& scene, const std::vector<Group>& groups, int width)
{
    const QFontMetrics metrics(scene.font);
    std::vector<QRect> cells;
    QPoint at;
    for (const Group group : groups) {
        const QSize size(metrics.horizontalAdvance(displayText(scene.definitions()[group].name, 40)) + 2 * scene.line(),
                         scene.line() * 3 / 2);
        if (at.x() > 0 && at.x() + size.width() > width)
            at = {0, at.y() + size.height()};
        cells.emplace_back(at, size);
        at.rx() += size.width();
    }
    return cells;
}

} // namespace

std::vector<Group> groupsInUse(const Definitions& definitions)
{
    std::vector<bool> used(definitions.groups.size());
    for (const Function& function : definitions.functions) {
        if (function.used)
            used[indexOf(function.shownGroup())] = true;
    }
    std::vector<Group> groups;
    for (std::size_t i = 0; i < used.size(); ++i) {
        if (used[i] && i != indexOf(Group::Idle))
            groups.push_back(static_cast<Group>(i));
    }
    return groups;
}

int legendHeight(const Scene& scene, const std::vector<Group>& groups, int width)
{
    return groups.empty() ? 0 : legendCells(scene, groups, width).back().bottom() + 1;
}

void paintLegend(QPainter& painter, const Scene& scene, const std::vector<Group>& groups, const QRect& area)
{
    const std::vector<QRect> cells = legendCells(scene, groups, area.width());
    painter.setFont(scene.font);
    painter.setPen(scene.theme.muted());
    for (std::size_t i = 0; i < groups.size(); ++i) {
        const QRect cell = cells[i].translated(area.topLeft());
        const int taken = paintSwatch(painter, scene, cell, scene.color(groups[i]));
        drawElided(painter, cell.adjusted(taken, 0, 0, 0), displayText(scene.definitions()[groups[i]].name, 40));
    }
}

int paintSwatch(QPainter& painter, const Scene& scene, const QRect& area, const QColor& color)
{
    const int side = scene.line() * 2 / 3;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRoundedRect(QRect(area.left(), area.top() + (area.height() - side) / 2, side, side), 2, 2);
    painter.restore();
    return scene.line();
}

} // namespace warpline
