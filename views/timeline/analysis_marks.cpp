#include "views/timeline/analysis_marks.h"

#include "model/analysis/critical_path.h"
#include "model/analysis/wait_totals.h"

#include <QPainter>

#include <cmath>
#include <map>

namespace warpline {

namespace {

constexpr int waitSliceWidth = 4;

/// Of the locations that share a row or a line of pixels, an even sample stands for all beyond this many in sight.
constexpr std::size_t mostWaitersRead = 2048;

/// A row, or all rows on one line of pixels, with the locations in it that ever wait.
struct WaiterBand {
    const Row* row = nullptr;
    double top = 0;
    double height = 0;
    std::vector<LocationId> waiters;
};

std::vector<WaiterBand> waiterBands(const TimelineView& view, const WaitStates& waits)
{
    std::vector<WaiterBand> bands;
    view.visitRows([&](const Row& row) {
        const double gap = view.unit(row) < 4 ? 0 : view.gap(row) / 2;
        const double top = std::max(std::round(view.top(row) + gap), view.ceiling(row));
        const double height = std::max(std::round(view.bottom(row) - gap) - top, view.unit(row) < 4 ? 1.0 : 0.0);
        for (const LaneId lane : row.lanes) {
            if (waits.size(lane.location) == 0 || height <= 0 || (lane.number > 0 && row.lanes.size() > 1))
                continue;
            if (bands.empty() || bands.back().top != top)
                bands.push_back({&row, top, height});
            bands.back().waiters.push_back(lane.location);
        }
    });
    return bands;
}

/// Returns false if they are too many to tell apart.
bool placeSingleWaits(const TimelineView& view, const WaitStates& waits, const WaiterBand& band, QList<QRectF>& boxes)
{
    const LocationId location = band.waiters.front();
    const auto near = waits.near(location, view.scope.range);
    if (band.waiters.size() > 1 || near.second - near.first > static_cast<std::size_t>(view.size.width() / 2))
        return false;
    for (std::size_t i = near.first; i < near.second; ++i) {
        const Wait wait = waits.at(location, i);
        const double left = view.axis().x(wait.range.from);
        const double width = view.axis().x(wait.range.to) - left;
        if (width * view.scale >= 0.5 && view.layout->rowOf(wait.call.lane) == band.row)
            boxes << QRectF(left, band.top, width, band.height);
    }
    return true;
}

void placeWaitShares(const TimelineView& view, const WaitTotals& totals, const WaiterBand& band, std::size_t mostRead,
                     QList<QRectF>& boxes)
{
    const std::size_t read = std::min(band.waiters.size(), mostRead);
    const auto waitedBefore = [&](Nanoseconds time) {
        double sum = 0;
        for (std::size_t i = 0; i < read; ++i)
            sum += static_cast<double>(totals.before(band.waiters[i * band.waiters.size() / read], time).count());
        return sum / static_cast<double>(read);
    };
    Nanoseconds from = view.scope.range.from;
    double earlier = waitedBefore(from);
    for (int x = waitSliceWidth; x < view.size.width() + waitSliceWidth; x += waitSliceWidth) {
        const Nanoseconds to = view.axis().timeAt(x);
        if (to <= from)
            continue;
        const double waited = waitedBefore(to);
        const double share = (waited - earlier) / static_cast<double>((to - from).count());
        const QRectF box(QPointF(std::round(view.axis().x(from)), band.top),
                         QPointF(std::round(view.axis().x(to)), band.top + std::round(share * band.height)));
        if (!boxes.empty() && boxes.back().topRight() == box.topLeft() && boxes.back().height() == box.height())
            boxes.back().setRight(box.right());
        else if (box.height() > 0)
            boxes << box;
        from = to;
        earlier = waited;
    }
}

void placeWaiting(const TimelineView& view, const WaitTotals& totals, AnalysisMarks& marks, const std::stop_token& stop)
{
    const std::vector<WaiterBand> bands = waiterBands(view, totals.waits());
    for (const WaiterBand& band : bands) {
        throwIfStopped(stop);
        // Shares are of a whole location, and go on its first row.
        if (!placeSingleWaits(view, totals.waits(), band, marks.waiting) && band.row->lanes.front().number == 0)
            placeWaitShares(view, totals, band, mostWaitersRead / bands.size() + 1, marks.waiting);
    }
    marks.notes << (totals.empty() ? "no waiting in MPI or NCCL" : "hatched: waiting");
}

void placePath(const TimelineView& view, const CriticalPath& path, AnalysisMarks& marks)
{
    const TimeRange range = view.scope.range;
    const TimeAxis axis = view.axis();
    const auto endingAfter = [&](Nanoseconds time) {
        return std::ranges::partition_point(path, [&](const PathStretch& part) { return part.range.to <= time; });
    };
    // Along the foot of a row, the line leaves the names readable.
    const auto level = [&](const Row& row) { return view.bottom(row) - std::max(view.gap(row) / 2, 0.5); };
    const auto first = endingAfter(range.from);
    const auto last = endingAfter(range.to);
    const bool sampled = last - first > 4 * view.size.width();
    std::map<const Row*, qsizetype> lastLines;
    for (auto part = first; part != path.end() && part->range.from < range.to;) {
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
        part = sampled ? std::max(part + 1, endingAfter(part->range.to + axis.span(0.25))) : part + 1;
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
    return {layers.waits ? queryWaitTotals(trace, stop) : nullptr,
            layers.criticalPath ? queryCriticalPath(trace, trace.definitions().wholeRange(), stop) : nullptr};
}

AnalysisMarks placeAnalysisMarks(const TimelineView& view, const std::stop_token& stop)
{
    AnalysisMarks marks;
    if (view.layers.waits && view.analyses.waits)
        placeWaiting(view, *view.analyses.waits, marks, stop);
    if (view.layers.criticalPath && view.analyses.path)
        placePath(view, *view.analyses.path, marks);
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
