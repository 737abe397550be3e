#include "views/profiles/profile_bars.h"

#include "model/report/units.h"
#include "views/core/panel.h"
#include "views/core/text.h"

#include <QPainter>

#include <algorithm>
#include <set>

namespace warpline {

namespace {

constexpr std::size_t functionsPerProfileBar = 20;

/// So few are easier to compare side by side.
constexpr std::size_t mostUnclusteredRanks = 8;

int profileRowHeight(const Scene& scene)
{
    return scene.line() * 3 / 2;
}

} // namespace

OptionSpec profileSplitOption()
{
    return {"by", "Split By", OptionKind::Choice, {{"group", "Groups"}, {"function", "Functions"}}};
}

OptionSpec profileClustersOption()
{
    OptionSpec spec{"clusters", "Clusters", OptionKind::Choice, {{"auto", "Automatic"}, {"off", "Each Process Alone"}}};
    for (const int count : {1, 2, 3, 4, 6, 8, 12, 16, 32})
        spec.choices.push_back({std::to_string(count), QString::number(count)});
    return spec;
}

ProfileBars makeProfileBars(const Trace& trace, const Scope& scope, const ChartOptions& options,
                            const std::stop_token& stop)
{
    const bool byFunction = options.get("by") == "function";
    const ProcessProfiles profiles = queryProcessProfiles(trace, scope, byFunction ? functionsPerProfileBar : 0, stop);
    ProfileBars bars{scope, profiles.segments};
    if (bars.segments.empty())
        return bars;
    const OptionSpec spec = profileClustersOption();
    const QString wanted = QString::fromStdString(spec.choices[chosenPlace(spec, options)].value);
    const bool alone = wanted == "off" || (wanted == "auto" && profiles.ranks.size() <= mostUnclusteredRanks);
    bars.clusters = clusterProcesses(profiles, alone ? profiles.ranks.size() : wanted.toUInt(), stop);
    for (const ProcessCluster& cluster : bars.clusters) {
        std::array<double, processPartCount> lengths{};
        for (std::size_t i = 0; i < bars.segments.size(); ++i) {
            const std::size_t part = indexOf(bars.segments[i].part);
            lengths[part] += cluster.mean[i];
            bars.longest[part] = std::max(bars.longest[part], lengths[part]);
        }
    }
    std::set<Group> groups;
    for (const ProfileSegment& segment : bars.segments)
        groups.insert(segment.group);
    bars.groups.assign(groups.begin(), groups.end());
    bars.note = "exclusive time · " + countText(profiles.ranks.size(), "rank");
    if (bars.clusters.size() < profiles.ranks.size())
        bars.note += " in " + countText(bars.clusters.size(), "cluster");
    return bars;
}

QString partTitle(ProcessPart part)
{
    constexpr std::array titles{"Main thread", "Other threads, mean", "GPU, summed"};
    return titles[indexOf(part)];
}

QString segmentLabel(const Definitions& definitions, const ProfileBars& bars, std::size_t segment)
{
    const ProfileSegment& own = bars.segments[segment];
    if (own.function != FunctionId::None)
        return functionLabel(definitions[own.function]);
    const bool isRest
        = segment > 0 && bars.segments[segment - 1].part == own.part && bars.segments[segment - 1].group == own.group;
    return (isRest ? "Other " : "") + displayText(definitions[own.group].name);
}

QString clusterLabel(const Definitions& definitions, const ProcessCluster& cluster)
{
    return displayText(cluster.ranks.size() == 1 ? definitions[cluster.ranks[0]].name : formatRanks(cluster.ranks));
}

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
