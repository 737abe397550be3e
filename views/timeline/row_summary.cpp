#include "views/timeline/row_summary.h"

#include "model/query/group_load.h"
#include "views/core/legend.h"
#include "views/core/text.h"
#include "views/timeline/frame.h"

#include <QImage>
#include <QPainter>

#include <cmath>

namespace warpline {

namespace {

/// Exact figures cost a short replay for each lane and slice. So slices get wider where the events are many.
int summarySliceCount(const Definitions& definitions, const std::vector<RowSummary>& summaries,
                      const TimelineView& view)
{
    double events = 0;
    double lanes = 0;
    for (const RowSummary& summary : summaries) {
        for (const LaneId lane : summary.row->lanes)
            events += lane.number == 0 ? static_cast<double>(definitions[lane.location].events) : 0;
        lanes += static_cast<double>(summary.row->lanes.size());
    }
    events *= static_cast<double>(view.scope.range.length().count())
        / static_cast<double>(definitions.wholeRange().length().count());
    constexpr double affordable = 4e6;
    constexpr double replayed = 512;
    if (events <= affordable)
        return view.deviceWidth();
    return std::min(std::max(static_cast<int>(affordable / replayed / lanes), view.size.width() / 8 + 1),
                    view.deviceWidth());
}

/// For each group, the lines of pixels from the bottom up to its top. A group that occurs gets one, if there is room.
void stackSummarySlice(const RowSummary& summary, std::size_t slice, std::vector<int>& tops)
{
    double total = 0;
    int waiting = 0;
    for (const std::vector<double>& load : summary.loads) {
        total += load[slice];
        waiting += load[slice] > 0;
    }
    const double linesPerLane = summary.band.height / std::max(total, summary.threads);
    tops.clear();
    double sum = 0;
    int top = 0;
    for (const std::vector<double>& load : summary.loads) {
        if (load[slice] > 0) {
            sum += load[slice];
            top = std::max(std::min(std::max(qRound(sum * linesPerLane), top + 1), summary.band.height - --waiting),
                           top);
        }
        tops.push_back(top);
    }
}

/// A line for each line of the band, and a column for each slice.
QImage summaryImage(const Scene& scene, const RowSummary& summary)
{
    QImage image(static_cast<int>(summary.loads.front().size()), summary.band.height,
                 QImage::Format_ARGB32_Premultiplied);
    if (image.isNull())
        throw std::bad_alloc();
    image.fill(Qt::transparent);
    std::vector<QRgb> colors;
    colors.reserve(summary.groups.size());
    for (const Group group : summary.groups)
        colors.push_back(scene.color(group).rgb());
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    const qsizetype width = image.width();
    std::vector<int> tops;
    for (qsizetype x = 0; x < width; ++x) {
        stackSummarySlice(summary, x, tops);
        int line = 0;
        for (std::size_t i = 0; i < tops.size(); ++i) {
            for (; line < tops[i]; ++line)
                pixels[(summary.band.height - 1 - line) * width + x] = colors[i];
        }
    }
    return image;
}

std::pair<const RowSummary*, std::size_t> summarySliceAt(const TimelineFrame& frame, QPointF point)
{
    const auto summary = std::ranges::find(frame.summaries, frame.view.rowAt(point.y()), &RowSummary::row);
    if (summary == frame.summaries.end() || summary->loads.empty() || point.x() < 0
        || point.x() >= frame.view.size.width())
        return {};
    const auto slices = static_cast<double>(summary->loads.front().size());
    return {&*summary, static_cast<std::size_t>(std::min(point.x() * slices / frame.view.size.width(), slices - 1))};
}

} // namespace

void fillRowSummaries(std::vector<RowSummary>& summaries, const Trace& trace, const TimelineView& view,
                      const std::stop_token& stop)
{
    if (summaries.empty())
        return;
    const Definitions& definitions = trace.definitions();
    RowLoadsQuery query{{view.scope.range, summarySliceCount(definitions, summaries, view)}, view.scope.filter,
                        groupsInUse(definitions)};
    for (const RowSummary& summary : summaries)
        query.rows.push_back(summary.row->lanes);
    std::vector<RowLoad> rows = queryRowLoads(trace, query, stop);
    for (std::size_t place = 0; place < summaries.size(); ++place) {
        RowSummary& summary = summaries[place];
        summary.groups = std::move(rows[place].groups);
        summary.loads = std::move(rows[place].loads);
        const auto isThread
            = [&](LaneId lane) { return lane.number == 0 && definitions[lane.location].kind == LocationKind::Thread; };
        summary.threads = std::max(static_cast<double>(std::ranges::count_if(summary.row->lanes, isThread)), 1.0);
    }
}

void paintRowSummaries(QPainter& painter, const Scene& scene, const TimelineFrame& frame)
{
    const TimelineView& view = frame.view;
    for (const RowSummary& summary : frame.summaries) {
        const Band band = summary.band;
        const int lines = band.height - band.covered;
        if (summary.loads.empty() || lines <= 0)
            continue;
        // Stretched here, since a viewer of vector files would blur the edges of slices.
        const QImage image = summaryImage(scene, summary).scaled(view.deviceWidth(), band.height);
        painter.drawImage(QRectF(0, (band.top + band.covered) / view.scale, view.size.width(), lines / view.scale),
                          image, QRectF(0, band.covered, image.width(), lines));
    }
}

std::optional<Group> summaryGroupAt(const TimelineFrame& frame, QPointF point)
{
    const auto [summary, slice] = summarySliceAt(frame, point);
    if (!summary)
        return std::nullopt;
    std::vector<int> tops;
    stackSummarySlice(*summary, slice, tops);
    const int line = summary->band.top + summary->band.height - 1 - static_cast<int>(point.y() * frame.view.scale);
    const auto above = std::ranges::upper_bound(tops, std::max(line, 0));
    return above != tops.end() ? std::optional(summary->groups[above - tops.begin()]) : std::nullopt;
}

QStringList describeSummaryAt(const Definitions& definitions, const TimelineFrame& frame, QPointF point)
{
    const auto [summary, slice] = summarySliceAt(frame, point);
    if (!summary)
        return {};
    double total = 0;
    for (const std::vector<double>& load : summary->loads)
        total += load[slice];
    if (total <= 0)
        return {};
    const TimeSlices slices(frame.view.scope.range, static_cast<int>(summary->loads.front().size()));
    QStringList lines{"Of the busy time in " + rangeText(slices[slice]) + ":"};
    for (std::size_t i = summary->groups.size(); i-- > 0;) {
        if (const double load = summary->loads[i][slice]; load > 0)
            lines << "  " + QString::number(100 * load / total, 'g', 3) + "% "
                    + displayText(definitions[summary->groups[i]].name, 40);
    }
    return lines;
}

} // namespace warpline
