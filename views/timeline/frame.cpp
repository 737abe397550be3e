#include "views/timeline/frame.h"

#include "model/report/units.h"
#include "views/core/text.h"

#include <cmath>

namespace warpline {

namespace {

constexpr std::size_t coarseAboveRows = 256;

/// About as many lines as can be told apart: more where they spread over more ranks, or over rows out of sight.
std::size_t messageLineLimit(const TimelineView& view)
{
    std::set<ProcessId> ranks;
    for (const Row& row : view.visibleRows())
        ranks.insert(row.ranks.front());
    const double spread = std::clamp(static_cast<double>(ranks.size()) / 3, 1.0, 4.0);
    const double screens = std::clamp(view.layout->height() * view.rowHeight / view.size.height(), 1.0, 16.0);
    return static_cast<std::size_t>(view.size.width() / 8.0 * spread * screens) + 1;
}

std::vector<LocationId> visibleStreams(const Definitions& definitions, const TimelineView& view)
{
    std::vector<LocationId> streams;
    for (const Row& row : view.visibleRows()) {
        for (const LaneId lane : row.lanes) {
            if (lane.number == 0 && definitions[lane.location].kind == LocationKind::Stream)
                streams.push_back(lane.location);
        }
    }
    return streams;
}

} // namespace

std::span<const Row> TimelineView::visibleRows() const
{
    const std::span<const Row> rows = layout->rows();
    const std::size_t first = layout->indexAt(scroll / rowHeight);
    const std::size_t end = std::min(layout->indexAt((scroll + size.height()) / rowHeight) + 1, rows.size());
    return rows.subspan(first, end - first);
}

const Row* TimelineView::rowAt(double y) const
{
    const std::size_t index = layout->indexAt((y + scroll) / rowHeight);
    return y >= 0 && y < size.height() && index < layout->rows().size() ? &layout->rows()[index] : nullptr;
}

std::optional<QLineF> TimelineView::line(LaneId from, Nanoseconds start, LaneId to, Nanoseconds end) const
{
    const Row* first = layout->rowOf(from);
    const Row* last = layout->rowOf(to);
    const TimeRange range = scope.range;
    if (!first || !last || std::max(start, end) < range.from || std::min(start, end) > range.to)
        return std::nullopt;
    const double y1 = (top(*first) + bottom(*first)) / 2;
    const double y2 = (top(*last) + bottom(*last)) / 2;
    if (std::max(y1, y2) < 0 || std::min(y1, y2) > size.height())
        return std::nullopt;
    if (start == end)
        return QLineF(axis().x(start), y1, axis().x(start), y2);
    const auto clipped = [&](Nanoseconds time) {
        time = std::clamp(time, range.from, range.to);
        const double share = static_cast<double>((time - start).count()) / static_cast<double>((end - start).count());
        return QPointF(axis().x(time), y1 + (y2 - y1) * share);
    };
    return QLineF(clipped(start), clipped(end));
}

QString TimelineFrame::note() const
{
    QString text = rangeText(view.scope.range);
    if (messages.total > 0) {
        const std::string shown = thinned() ? formatCount(messages.lines.size()) + " of " : "";
        text += " · " + QString::fromStdString(shown) + countText(messages.total, "message");
    }
    return text;
}

QString TimelineFrame::emptyReason() const
{
    const auto blank = [](const RowPicture& picture) { return picture.runs.empty() && picture.marks.empty(); };
    if (!messages.lines.empty() || !std::all_of(pictures.begin(), pictures.end(), blank))
        return {};
    return view.scope.filter.match.empty() ? "No calls in these rows and this range"
                                           : "No calls here match the function filter";
}

TimelineFrame queryFrame(const Trace& trace, const TimelineView& view, const std::stop_token& stop)
{
    TimelineFrame frame{.view = view};
    RowsQuery query{.range = view.scope.range, .width = view.deviceWidth(), .filter = view.scope.filter};
    const int gap = view.rowHeight < 4 ? 0 : std::max(1, qRound(view.gap() * view.scale));
    for (const Row& row : view.visibleRows()) {
        if (row.lanes.empty())
            continue;
        const auto top = static_cast<int>(std::floor(view.top(row) * view.scale)) + gap / 2;
        const auto bottom = static_cast<int>(std::floor(view.bottom(row) * view.scale)) - (gap - gap / 2);
        if (frame.bands.empty() || frame.bands.back().top != top) {
            frame.bands.push_back({top, 0});
            query.rows.emplace_back();
        }
        frame.bands.back().height = std::max(bottom - top, 1);
        query.rows.back().insert(query.rows.back().end(), row.lanes.begin(), row.lanes.end());
    }
    std::size_t lanes = 0;
    for (const std::vector<LaneId>& row : query.rows)
        lanes += row.size();
    query.coarse = lanes > coarseAboveRows;
    frame.pictures = queryRows(trace, query, stop);

    if (view.messages && trace.definitions().messages > 0)
        frame.messages
            = queryMessageLines(trace, {view.scope, messageLineLimit(view), view.size.width() / 4 + 1}, stop);
    // Under a function filter, links would end at boxes that are not there.
    if (view.launches && view.scope.filter.match.empty()) {
        const auto limit = static_cast<std::size_t>(view.size.width() / 12);
        frame.launches = queryLaunchLinks(trace, visibleStreams(trace.definitions(), view), view.scope.range, limit);
    }
    return frame;
}

} // namespace warpline
