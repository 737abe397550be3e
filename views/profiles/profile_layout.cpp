#include "views/profiles/profile_layout.h"

#include "model/report/units.h"
#include "views/core/panel.h"
#include "views/core/text.h"

#include <QPainter>

#include <algorithm>

namespace warpline {

namespace {

int profileRowHeight(const Scene& scene)
{
    return scene.line() * 3 / 2;
}

} // namespace

ProfileLayout::ProfileLayout(const Scene& scene, const ProfileBars& bars, const QRect& area, int firstRow)
    : m_scene(scene)
    , m_bars(bars)
    , m_area(area)
    , m_firstRow(firstRow)
    , m_rowHeight(profileRowHeight(scene))
{
    const int line = scene.line();
    const bool clustered = std::ranges::any_of(bars.clusters, [](const auto& each) { return each.ranks.size() > 1; });
    m_labelWidth = std::min((clustered ? 10 : 6) * line, area.width() / 3);
    const int columns = std::max<int>(processPartCount - std::ranges::count(bars.longest, 0), 1);
    const int step = (area.width() - m_labelWidth + line) / columns;
    int x = area.left() + m_labelWidth;
    for (std::size_t part = 0; part < processPartCount; ++part) {
        if (bars.longest[part] > 0)
            m_headings[part] = {std::exchange(x, x + step), area.top(), std::max(step - line, 1), m_rowHeight};
    }
    // A few rows grow, up to a point, to fill the chart.
    const int share = (area.height() - m_rowHeight) / std::max<int>(bars.clusters.size(), 1);
    m_rowHeight = std::clamp(share, m_rowHeight, 2 * line);
}

int ProfileLayout::heightFor(const Scene& scene, std::size_t rows)
{
    return static_cast<int>(rows + 1) * profileRowHeight(scene);
}

int ProfileLayout::visibleRows() const
{
    return std::max((m_area.height() - profileRowHeight(m_scene)) / m_rowHeight, 0);
}

QRect ProfileLayout::rowRect(std::size_t cluster) const
{
    const int top = m_area.top() + profileRowHeight(m_scene) + (static_cast<int>(cluster) - m_firstRow) * m_rowHeight;
    return {m_area.left(), top, m_area.width(), m_rowHeight};
}

QRect ProfileLayout::labelRect(std::size_t cluster) const
{
    return {rowRect(cluster).topLeft(), QSize(m_labelWidth - m_scene.line() / 2, m_rowHeight)};
}

std::vector<QRect> ProfileLayout::segmentRects(std::size_t cluster) const
{
    const std::vector<double>& times = m_bars.clusters[cluster].mean;
    const QRect row = rowRect(cluster).adjusted(0, 2, 0, -2);
    std::array<int, processPartCount> waiting{};
    for (std::size_t i = 0; i < times.size(); ++i)
        waiting[indexOf(m_bars.segments[i].part)] += times[i] > 0;
    std::array<double, processPartCount> before{};
    std::array<int, processPartCount> edges{};
    std::vector<QRect> rects(times.size());
    for (std::size_t i = 0; i < times.size(); ++i) {
        if (times[i] <= 0)
            continue;
        const std::size_t part = indexOf(m_bars.segments[i].part);
        const QRect& column = m_headings[part];
        before[part] += times[i];
        const int exact = qRound(before[part] / m_bars.longest[part] * column.width());
        const int edge = std::max(std::min(exact, column.width() - --waiting[part]), edges[part] + 1);
        rects[i] = {column.left() + edges[part], row.top(), edge - edges[part], row.height()};
        edges[part] = edge;
    }
    return rects;
}

std::optional<ProfileSpot> ProfileLayout::spotAt(QPoint position) const
{
    const int below = position.y() - rowRect(m_firstRow).top();
    const std::size_t cluster = m_firstRow + below / m_rowHeight;
    if (below < 0 || below / m_rowHeight >= visibleRows() || cluster >= m_bars.clusters.size())
        return std::nullopt;
    if (labelRect(cluster).contains(position))
        return ProfileSpot{cluster};
    const std::vector<QRect> rects = segmentRects(cluster);
    for (std::size_t i = 0; i < rects.size(); ++i) {
        if (rects[i].contains(position))
            return ProfileSpot{cluster, i};
    }
    return std::nullopt;
}

void ProfileLayout::paintRow(QPainter& painter, std::size_t cluster) const
{
    const Definitions& definitions = m_scene.definitions();
    const ProcessCluster& own = m_bars.clusters[cluster];
    QRect label = labelRect(cluster);
    if (own.ranks.size() > 1) {
        const QString size = "×" + QString::fromStdString(formatCount(own.ranks.size()));
        painter.setPen(m_scene.theme.muted());
        drawElided(painter, label, size, Qt::AlignRight);
        label.setRight(label.right() - painter.fontMetrics().horizontalAdvance(size + ' '));
    }
    painter.setPen(m_scene.theme.text());
    drawElided(painter, label, clusterLabel(definitions, own));

    const std::vector<QRect> rects = segmentRects(cluster);
    for (std::size_t i = 0; i < rects.size(); ++i) {
        if (rects[i].isEmpty())
            continue;
        const ProfileSegment& segment = m_bars.segments[i];
        const QRgb color = segment.function == FunctionId::None ? m_scene.color(segment.group).rgb()
                                                                : m_scene.color(segment.function);
        painter.fillRect(rects[i].adjusted(0, 0, rects[i].width() > 3 ? -1 : 0, 0), QColor(color));
        const QRect inside = rects[i].adjusted(4, 0, -4, 0);
        if (inside.width() < 2 * m_scene.line())
            continue;
        const QString name = segmentLabel(definitions, m_bars, i);
        const QString full = name + "  " + QString::fromStdString(formatDuration(own.mean[i]));
        painter.setPen(inkOn(color));
        drawElided(painter, inside, painter.fontMetrics().horizontalAdvance(full) < inside.width() ? full : name);
    }
}

void ProfileLayout::paint(QPainter& painter, const std::optional<ProfileSpot>& marked) const
{
    if (m_bars.clusters.empty()) {
        const bool filtered = m_bars.scope.filter != Filter{};
        paintEmptyReason(painter, m_scene, m_area,
                         filtered ? "No calls in this range pass the filter" : "No calls in this range");
        return;
    }
    painter.setFont(m_scene.font);
    painter.setPen(m_scene.theme.muted());
    drawElided(painter, QRect(m_area.topLeft(), QSize(m_labelWidth, profileRowHeight(m_scene))), "Ranks");
    for (std::size_t part = 0; part < processPartCount; ++part) {
        if (m_bars.longest[part] == 0)
            continue;
        const QString scale = QString::fromStdString(formatDuration(m_bars.longest[part]));
        drawElided(painter, m_headings[part], scale, Qt::AlignRight);
        drawElided(painter, m_headings[part].adjusted(0, 0, -painter.fontMetrics().horizontalAdvance(scale + "  "), 0),
                   partTitle(static_cast<ProcessPart>(part)));
    }
    const std::size_t last = std::min<std::size_t>(m_firstRow + visibleRows(), m_bars.clusters.size());
    for (std::size_t cluster = m_firstRow; cluster < last; ++cluster) {
        const bool isMarked = marked && marked->cluster == cluster;
        if (isMarked)
            painter.fillRect(rowRect(cluster).adjusted(-2, 0, 2, 0), m_scene.theme.highlight());
        paintRow(painter, cluster);
        if (isMarked && marked->segment) {
            painter.setPen(QPen(m_scene.theme.text(), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
            painter.setBrush(Qt::NoBrush);
            painter.drawRect(segmentRects(cluster)[*marked->segment]);
        }
    }
}

} // namespace warpline
