#include "views/timeline/timeline_view.h"

#include <cmath>

namespace warpline {

namespace {

constexpr double pinDividerHeight = 4;

} // namespace

void TimelineView::sizeRows(int line, bool fit, double tallest)
{
    const double readable = line + 3;
    const double pinned = layout->pinnedHeight();
    const double room = std::max(size.height() - (pinned > 0 ? pinDividerHeight : 0), 1.0);
    const double fitting = std::min(room / std::max(layout->height(), 1.0), tallest);
    rowHeight = fit ? fitting : std::max(std::floor(fitting), readable);
    heldRowHeight = pinned > 0 ? std::max(rowHeight, readable) : 0;
    if (pinned == 0 || fitting >= readable)
        return;
    // Pinned rows must leave room for the others.
    const double most = room * 2 / 3 / pinned;
    if (!fit) {
        heldRowHeight = readable <= most ? readable : 0;
        return;
    }
    heldRowHeight = std::max(std::min(readable, most), fitting);
    if (layout->height() > pinned)
        rowHeight = (room - pinned * heldRowHeight) / (layout->height() - pinned);
}

double TimelineView::heldHeight() const
{
    return heldRowHeight > 0 ? layout->pinnedHeight() * heldRowHeight + pinDividerHeight : 0;
}

double TimelineView::origin() const
{
    return (heldRowHeight > 0 ? heldHeight() - layout->pinnedHeight() * rowHeight : 0) - scroll;
}

double TimelineView::totalHeight() const
{
    return layout->height() * rowHeight + origin() + scroll;
}

QRectF TimelineView::area(const Row& row) const
{
    const double from = std::max(top(row), ceiling(row));
    return {0, from, static_cast<double>(size.width()), std::max(bottom(row) - from, 0.0)};
}

std::span<const Row> TimelineView::heldRows() const
{
    return std::span(layout->rows()).first(heldRowHeight > 0 ? layout->pinnedRows() : 0);
}

std::span<const Row> TimelineView::scrollingRows() const
{
    const std::span<const Row> rows = layout->rows();
    // Headings without a height, at the very top, are in sight too.
    const std::size_t held = heldRows().size();
    const std::size_t first
        = scroll > 0 ? std::max(layout->indexAt((heldHeight() - origin()) / rowHeight), held) : held;
    const std::size_t end = std::min(layout->indexAt((size.height() - origin()) / rowHeight) + 1, rows.size());
    return rows.subspan(first, std::max(end, first) - first);
}

const Row* TimelineView::rowAt(double y) const
{
    const bool held = y < heldHeight();
    const std::size_t index = layout->indexAt(held ? y / heldRowHeight : (y - origin()) / rowHeight);
    const std::size_t count = held ? heldRows().size() : layout->rows().size();
    return y >= 0 && y < size.height() && index < count ? &layout->rows()[index] : nullptr;
}

std::optional<QLineF> TimelineView::line(LaneId from, Nanoseconds start, LaneId to, Nanoseconds end) const
{
    const Row* first = layout->rowOf(from);
    const Row* last = layout->rowOf(to);
    const TimeRange range = scope.range;
    if (!first || !last || std::max(start, end) < range.from || std::min(start, end) > range.to)
        return std::nullopt;
    double y1 = (top(*first) + bottom(*first)) / 2;
    double y2 = (top(*last) + bottom(*last)) / 2;
    if ((y1 < ceiling(*first) && y2 < ceiling(*last)) || std::min(y1, y2) > size.height())
        return std::nullopt;
    // A line to a row that has scrolled under the pinned ones must not seem to end in one of those.
    if (heldRowHeight > 0) {
        y1 = std::max(y1, ceiling(*first));
        y2 = std::max(y2, ceiling(*last));
    }
    if (start == end)
        return QLineF(axis().x(start), y1, axis().x(start), y2);
    const auto clipped = [&](Nanoseconds time) {
        time = std::clamp(time, range.from, range.to);
        const double share = static_cast<double>((time - start).count()) / static_cast<double>((end - start).count());
        return QPointF(axis().x(time), y1 + (y2 - y1) * share);
    };
    return QLineF(clipped(start), clipped(end));
}

} // namespace warpline
