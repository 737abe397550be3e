#include "views/timeline/analysis_marks.h"

#include "model/analysis/timeline_marks.h"

#include <QPainter>

#include <cmath>
#include <map>

namespace warpline {

namespace {

constexpr int waitSliceWidth = 4;

/// Adds a band for each row, or for all rows on one line of pixels, that has locations which ever wait.
std::vector<std::pair<const Row*, QRectF>> addWaiterBands(const TimelineView& view, std::vector<WaiterBand>& bands)
{
    std::vector<std::pair<const Row*, QRectF>> places;
    view.visitRows([&](const Row& row) {
        const double gap = view.unit(row) < 4 ? 0 : view.gap(row) / 2;
        const double top = std::max(std::round(view.top(row) + gap), view.ceiling(row));
        const double height = std::max(std::round(view.bottom(row) - gap) - top, view.unit(row) < 4 ? 1.0 : 0.0);
        for (const LaneId lane : row.lanes) {
            if (!(*view.analyses.waits)[indexOf(lane.location)] || height <= 0
                || (lane.number > 0 && row.lanes.size() > 1))
                continue;
            if (places.empty() || places.back().second.top() != top) {
                places.emplace_back(&row, QRectF(0, top, 0, height));
                // Shares are of a whole location, and go on its first row.
                bands.push_back({{}, row.lanes.front().number == 0 ? qRound(height) : 0});
            }
            bands.back().waiters.push_back(lane.location);
        }
    });
    return places;
}

void placeWaitShares(const TimeAxis& axis, const WaitBandsQuery& query, const BandWaiting& band, double top,
                     QList<QRectF>& boxes)
{
    for (std::size_t slice = 0; slice < band.shares.size(); ++slice) {
        const QRectF box(QPointF(std::round(axis.x(query.edges[slice])), top),
                         QPointF(std::round(axis.x(query.edges[slice + 1])), top + band.shares[slice]));
        if (!boxes.empty() && boxes.back().topRight() == box.topLeft() && boxes.back().height() == box.height())
            boxes.back().setRight(box.right());
        else if (box.height() > 0)
            boxes << box;
    }
}

void placeWaiting(const Trace& trace, const TimelineView& view, AnalysisMarks& marks, const std::stop_token& stop)
{
    const TimeAxis axis = view.axis();
    WaitBandsQuery query{
        view.scope.range, {view.scope.range.from}, {}, view.size.width() / 2, axis.span(0.5 / view.scale)};
    for (int x = waitSliceWidth; x < view.size.width() + waitSliceWidth; x += waitSliceWidth) {
        if (axis.timeAt(x) > query.edges.back())
            query.edges.push_back(axis.timeAt(x));
    }
    const auto places = addWaiterBands(view, query.bands);
    const std::vector<BandWaiting> bands = queryWaitBands(trace, query, stop);
    for (std::size_t i = 0; i < places.size(); ++i) {
        const auto& [row, area] = places[i];
        for (const auto& [lane, range] : bands[i].waits) {
            if (view.layout->rowOf(lane) == row)
                marks.waiting << QRectF(axis.x(range.from), area.top(), axis.x(range.to) - axis.x(range.from),
                                        area.height());
        }
        placeWaitShares(axis, query, bands[i], area.top(), marks.waiting);
    }
    marks.notes << (std::ranges::count(*view.analyses.waits, true) == 0 ? "no waiting in MPI or NCCL"
                                                                        : "hatched: waiting");
}

void placePath(const TimelineView& view, const PathPart& inSight, AnalysisMarks& marks)
{
    const CriticalPath& path = inSight.stretches;
    const TimeRange range = view.scope.range;
    const TimeAxis axis = view.axis();
    const auto endingAfter = [&](Nanoseconds time) {
        return std::ranges::partition_point(path, [&](const PathStretch& part) { return part.range.to <= time; });
    };
    // Along the foot of a row, the line leaves the names readable.
    const auto level = [&](const Row& row) { return view.bottom(row) - std::max(view.gap(row) / 2, 0.5); };
    const auto first = endingAfter(range.from);
    const auto last = endingAfter(range.to);
    const bool sampled = inSight.sampled;
    std::map<const Row*, qsizetype> lastLines;
    for (auto part = first; part != path.end() && part->range.from < range.to; ++part) {
        if (const Row* row = view.layout->rowOf(part->lane); row && level(*row) >= view.ceiling(*row)) {
            const QLineF line(axis.x(part->range.from), level(*row), axis.x(part->range.to), level(*row));
            const auto [entry, added] = lastLines.try_emplace(row, 0);
            if (!added && line.x1() - marks.path[entry->second].x2() < 1) {
                marks.path[entry->second].setP2(line.p2());
            } else {
                entry->second = marks.path.size();
                marks.path << line;
            }
        }
    }

    for (auto part = first; !sampled && part != path.end() && part <= last; ++part) {
        const Row* from = part == path.begin() ? nullptr : view.layout->rowOf(part[-1].lane);
        const Row* to = view.layout->rowOf(part->lane);
        if (!from || !to || from == to || !range.contains(part[-1].range.to) || part->range.from > range.to)
            continue;
        const QLineF jump(axis.x(part[-1].range.to), std::max(level(*from), view.ceiling(*from)),
                          axis.x(part->range.from), std::max(level(*to), view.ceiling(*to)));
        if (jump.dy() != 0)
            marks.jumps << jump;
    }
    const bool crowded = sampled || marks.jumps.size() > view.size.width() / 8;
    if (crowded)
        marks.jumps.clear();
    marks.notes << (crowded ? "yellow: critical path, zoom in for its jumps" : "yellow: critical path");
}

} // namespace

TimelineAnalyses queryTimelineAnalyses(const Trace& trace, const TimelineLayers& layers, const std::stop_token& stop)
{
    if (layers.criticalPath)
        queryPathPart(trace, {}, 0, stop);
    return {layers.waits ? std::make_shared<const std::vector<bool>>(queryWaiters(trace, stop)) : nullptr,
            layers.criticalPath};
}

AnalysisMarks placeAnalysisMarks(const Trace& trace, const TimelineView& view, const std::stop_token& stop)
{
    AnalysisMarks marks;
    if (view.layers.waits && view.analyses.waits)
        placeWaiting(trace, view, marks, stop);
    if (view.layers.criticalPath && view.analyses.path)
        placePath(view, queryPathPart(trace, view.scope.range, view.size.width(), stop), marks);
    return marks;
}

void paintWaiting(QPainter& painter, const AnalysisMarks& marks)
{
    // Calls have much the same colours in both themes. The wash shows where a wait is too small for a stripe.
    for (const QRectF& box : marks.waiting) {
        painter.fillRect(box, QColor(0, 0, 0, 80));
        painter.fillRect(box, QBrush(QColor(255, 255, 255, 130), Qt::BDiagPattern));
    }
}

void paintCriticalPath(QPainter& painter, const AnalysisMarks& marks, double rowHeight)
{
    // Yellow in a dark casing stands out from every group's colour and from both backgrounds.
    const double width = std::clamp(rowHeight / 5, 1.5, 3.0);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const bool casing : {true, false}) {
        const QColor color = casing ? 0x1f2430U : 0xffd83dU;
        painter.setPen(QPen(color, casing ? 2.8 : 1.4, Qt::SolidLine, Qt::RoundCap));
        painter.drawLines(marks.jumps);
        painter.setPen(QPen(color, casing ? width + 2 : width, Qt::SolidLine, Qt::SquareCap));
        painter.drawLines(marks.path);
    }
}

} // namespace warpline
