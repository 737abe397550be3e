#include "views/timeline/frame.h"

#include "model/query/blended_rows.h"
#include "model/query/in_parallel.h"
#include "model/query/kept_calls.h"
#include "model/remote/spared_rows.h"
#include "model/report/units.h"
#include "views/core/text.h"

#include <cmath>
#include <set>

namespace warpline {

namespace {

constexpr std::size_t coarseAboveRows = 256;
constexpr double thinnestSummaryRow = 8;

/// About as many lines as can be told apart: more where they spread over more ranks, or over rows out of sight.
std::size_t messageLineLimit(const TimelineView& view)
{
    std::set<ProcessId> ranks;
    view.visitRows([&](const Row& row) {
        if (ranks.size() < 12)
            ranks.insert(row.ranks.front());
    });
    const double spread = std::max(static_cast<double>(ranks.size()) / 3, 1.0);
    const double screens = std::clamp(view.totalHeight() / view.size.height(), 1.0, 16.0);
    return static_cast<std::size_t>(view.size.width() / 8.0 * spread * screens) + 1;
}

std::vector<LocationId> visibleStreams(const Definitions& definitions, const TimelineView& view)
{
    std::vector<LocationId> streams;
    view.visitRows([&](const Row& row) {
        // A link within one row is not drawn.
        if (row.folded && row.kind != RowKind::Location && view.layout->pinnedRows() == 0)
            return;
        for (const LaneId lane : row.lanes) {
            if (lane.number == 0 && definitions[lane.location].kind == LocationKind::Stream)
                streams.push_back(lane.location);
        }
    });
    return streams;
}

Band bandOf(const TimelineView& view, const Row& row)
{
    const int gap = view.unit(row) < 4 ? 0 : std::max(1, qRound(view.gap(row) * view.scale));
    // Without the nudge, rounding would leave stray lines between fitted rows.
    const auto pixel = [&](double y) { return static_cast<int>(std::floor(y * view.scale + 1e-6)); };
    const int top = pixel(view.top(row)) + gap / 2;
    const int bottom = pixel(view.bottom(row)) - (gap - gap / 2);
    return {top, std::max(bottom - top, 1), std::max(pixel(view.ceiling(row)) - top, 0)};
}

/// Places the frame's bands and summaries, and returns the work that fills in the bands' pictures.
std::function<void()> placeRows(TimelineFrame& frame, const Trace& trace, const std::stop_token& stop)
{
    const TimelineView& view = frame.view;
    RowsQuery query{.range = view.scope.range, .width = view.deviceWidth(), .filter = view.scope.filter};
    std::vector<std::pair<std::size_t, const ProjectedRow*>> projected;
    std::size_t lanes = 0;
    view.visitRows([&](const Row& row) {
        if (row.lanes.empty() && !row.projected)
            return;
        const Band band = bandOf(view, row);
        if (row.lanes.size() > 1 && view.unit(row) >= thinnestSummaryRow) {
            frame.summaries.push_back({&row, band});
            return;
        }
        if (frame.bands.empty() || frame.bands.back().top != band.top) {
            if (row.projected)
                projected.emplace_back(frame.bands.size(), row.projected);
            frame.bands.emplace_back();
            query.rows.emplace_back();
        }
        frame.bands.back() = band;
        query.rows.back().insert(query.rows.back().end(), row.lanes.begin(), row.lanes.end());
        lanes += row.lanes.size();
    });
    query.coarse = lanes > coarseAboveRows;
    return [&frame, &trace, &stop, query = std::move(query), projected = std::move(projected)] {
        SparedRows rows = frame.view.sparesLink ? querySparedRows(trace, query, mostRowBytesOfAFrame, stop)
                                                : SparedRows{queryBlendedRows(trace, query, stop)};
        frame.pictures = std::move(rows.pictures);
        frame.pixelStep = rows.step;
        const auto kept
            = projected.empty() ? std::vector<bool>() : matchingFunctions(trace.definitions(), query.filter);
        for (const auto& [band, row] : projected) {
            throwIfStopped(stop);
            if (query.rows[band].empty())
                frame.pictures[band] = pictureProjections(trace, *row, frame.view.scope, query.width, kept);
        }
    };
}

} // namespace

QString TimelineFrame::note() const
{
    QStringList parts{rangeText(view.scope.range)};
    if (messages.total > 0) {
        const std::string shown = thinned() ? formatCount(messages.lines.size()) + " of " : "";
        parts << QString::fromStdString(shown) + countText(messages.total, "message");
    }
    if (pixelStep > 1)
        parts << QString("in steps of %1 pixels, to spare the link").arg(pixelStep);
    parts << marks.notes << view.layout->notes() << counterCurveNote(*this);
    parts.removeAll(QString());
    return parts.join(" · ");
}

QString TimelineFrame::emptyReason() const
{
    const auto blank = [](const RowPicture& picture) { return picture.runs.empty() && picture.marks.empty(); };
    const auto idle = [](const RowSummary& summary) { return summary.stack.groups.empty(); };
    if (!messages.lines.empty() || !curves.empty() || !std::ranges::all_of(pictures, blank)
        || !std::ranges::all_of(summaries, idle))
        return {};
    const Filter& filter = view.scope.filter;
    if (filter.duration.isSet())
        return "No calls here pass the filter";
    return filter.narrowsFunctions() ? "No calls here match the function filter"
                                     : "No calls in these rows and this range";
}

TimelineFrame queryFrame(const Trace& trace, const TimelineView& view, const std::stop_token& stop)
{
    TimelineFrame frame{.view = view};
    std::vector<std::future<void>> parts;
    const auto ask = [&](std::function<void()> part) { parts.push_back(askAlongside(trace, std::move(part))); };
    ask(placeRows(frame, trace, stop));
    ask([&] { fillRowSummaries(frame.summaries, trace, view, stop); });
    ask([&] { frame.curves = queryCounterCurves(trace, view, stop); });
    ask([&] { frame.marks = placeAnalysisMarks(trace, view, stop); });
    if (view.layers.messages && trace.definitions().messages > 0) {
        ask([&] {
            frame.messages
                = queryMessageLines(trace, {view.scope, messageLineLimit(view), view.size.width() / 4 + 1}, stop);
        });
    }
    if (view.layers.launches) {
        ask([&] {
            const auto limit = static_cast<std::size_t>(view.size.width() / 12);
            frame.launches
                = queryKeptLaunchLinks(trace, visibleStreams(trace.definitions(), view), view.scope, limit, stop);
        });
    }
    for (std::future<void>& part : parts)
        part.get();
    return frame;
}

} // namespace warpline
