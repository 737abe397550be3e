#include "views/timeline/row_summary.h"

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

/// A line for each line of the band, and a column for each slice.
QImage summaryImage(const Scene& scene, const RowSummary& summary)
{
    QImage image(static_cast<int>(summary.stack.tops.front().size()), summary.band.height,
                 QImage::Format_ARGB32_Premultiplied);
    if (image.isNull())
        throw std::bad_alloc();
    image.fill(Qt::transparent);
    std::vector<QRgb> colors;
    colors.reserve(summary.stack.groups.size());
    for (const Group group : summary.stack.groups)
        colors.push_back(scene.color(group).rgb());
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    const qsizetype width = image.width();
    for (qsizetype x = 0; x < width; ++x) {
        int line = 0;
        for (std::size_t i = 0; i < colors.size(); ++i) {
            for (; line < summary.stack.tops[i][x]; ++line)
                pixels[(summary.band.height - 1 - line) * width + x] = colors[i];
        }
    }
    return image;
}

std::pair<const RowSummary*, std::size_t> summarySliceAt(const TimelineFrame& frame, QPointF point)
{
    const auto summary = std::ranges::find(frame.summaries, frame.view.rowAt(point.y()), &RowSummary::row);
    if (summary == frame.summaries.end() || summary->stack.tops.empty() || point.x() < 0
        || point.x() >= frame.view.size.width())
        return {};
    const auto slices = static_cast<double>(summary->stack.tops.front().size());
    return {&*summary, static_cast<std::size_t>(std::min(point.x() * slices / frame.view.size.width(), slices - 1))};
}

} // namespace

void fillRowSummaries(std::vector<RowSummary>& summaries, const Trace& trace, const TimelineView& view,
                      const std::stop_token& stop)
{
    if (summaries.empty())
        return;
    const Definitions& definitions = trace.definitions();
    RowStacksQuery query{{{view.scope.range, summarySliceCount(definitions, summaries, view)},
                          view.scope.filter,
                          groupsInUse(definitions)}};
    for (const RowSummary& summary : summaries) {
        query.loads.rows.push_back(summary.row->lanes);
        query.heights.push_back(summary.band.height);
    }
    std::vector<RowStack> stacks = queryRowStacks(trace, query, stop);
    for (std::size_t place = 0; place < summaries.size(); ++place)
        summaries[place].stack = std::move(stacks[place]);
}

void paintRowSummaries(QPainter& painter, const Scene& scene, const TimelineFrame& frame)
{
    const TimelineView& view = frame.view;
    for (const RowSummary& summary : frame.summaries) {
        const Band band = summary.band;
        const int lines = band.height - band.covered;
        if (summary.stack.tops.empty() || lines <= 0)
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
    const int line = summary->band.top + summary->band.height - 1 - static_cast<int>(point.y() * frame.view.scale);
    for (std::size_t i = 0; i < summary->stack.groups.size(); ++i) {
        if (summary->stack.tops[i][slice] > std::max(line, 0))
            return summary->stack.groups[i];
    }
    return std::nullopt;
}

std::optional<RowLoadsQuery> summarySliceQuery(const Definitions& definitions, const TimelineFrame& frame,
                                               QPointF point)
{
    const auto [summary, slice] = summarySliceAt(frame, point);
    if (!summary)
        return std::nullopt;
    const TimeSlices slices(frame.view.scope.range, static_cast<int>(summary->stack.tops.front().size()));
    return RowLoadsQuery{{slices[slice], 1}, frame.view.scope.filter, groupsInUse(definitions), {summary->row->lanes}};
}

QStringList describeSummarySlice(const Trace& trace, const RowLoadsQuery& query)
{
    const RowLoad row = queryRowLoads(trace, query).at(0);
    if (row.groups.empty())
        return {};
    double total = 0;
    for (const std::vector<double>& load : row.loads)
        total += load.front();
    QStringList lines{"Of the busy time in " + rangeText(query.slices.whole()) + ":"};
    for (std::size_t i = row.groups.size(); i-- > 0;) {
        lines << "  " + QString::number(100 * row.loads[i].front() / total, 'g', 3) + "% "
                + displayText(trace.definitions()[row.groups[i]].name, 40);
    }
    return lines;
}

} // namespace warpline
