// What a timeline is asked to show, and where each row then lies. Positions count from the plot's corner.
#pragma once

#include "views/core/time_axis.h"
#include "views/timeline/row_layout.h"

#include <QLineF>
#include <QRectF>

#include <algorithm>
#include <span>

namespace warpline {

/// Where the boxes of a row go, in device pixels. Rows that fall on one line of pixels share a band.
struct Band {
    int top = 0;
    int height = 0;
    int covered = 0; ///< Its first so many lines have scrolled out of sight.
};

/// Of the whole trace. Each is unset until it has been computed, and a frame would therefore wait for it.
struct TimelineAnalyses {
    std::shared_ptr<const std::vector<bool>> waits; ///< For each location, whether it has any.
    bool path = false;

    bool operator==(const TimelineAnalyses&) const = default;
};

struct TimelineView {
    Scope scope;
    std::shared_ptr<const RowLayout> layout;
    QSize size;
    double scale = 1; ///< Device pixels in a logical one.
    double rowHeight = 0;
    double heldRowHeight = 0; ///< Of the pinned rows, which then stay on top. Zero lets them scroll with the rest.
    double scroll = 0;
    TimelineLayers layers;
    TimelineAnalyses analyses;
    bool sparesLink = false; ///< Crowded rows may then come in wider pixels.

    /// Sets both heights, for text of `line` pixels. Pinned rows stay readable even where the others are fitted in.
    void sizeRows(int line, bool fit, double tallest);

    TimeAxis axis() const { return {scope.range, 0, static_cast<double>(size.width())}; }
    int deviceWidth() const { return qRound(size.width() * scale); }

    bool isHeld(const Row& row) const { return heldRowHeight > 0 && layout->isPinned(row); }
    double heldHeight() const;
    double totalHeight() const;
    double unit(const Row& row) const { return isHeld(row) ? heldRowHeight : rowHeight; }
    double top(const Row& row) const { return isHeld(row) ? row.top * heldRowHeight : row.top * rowHeight + origin(); }
    double bottom(const Row& row) const { return top(row) + row.height * unit(row); }

    /// Above this, a row is out of sight.
    double ceiling(const Row& row) const { return isHeld(row) ? 0 : heldHeight(); }

    /// The part of a row that is below its ceiling.
    QRectF area(const Row& row) const;

    /// Between the boxes of two rows. Tall rows spend their room on it, since lines are easiest to follow there.
    double gap(const Row& row) const { return unit(row) * std::clamp(unit(row) / 160, 0.125, 0.25); }

    /// Those in sight.
    std::span<const Row> heldRows() const;
    std::span<const Row> scrollingRows() const;

    template <class Visit>
    void visitRows(Visit visit) const
    {
        for (const std::span<const Row> rows : {heldRows(), scrollingRows()}) {
            for (const Row& row : rows)
                visit(row);
        }
    }

    const Row* rowAt(double y) const;

    /// The part of a line between two rows that lies inside the range, if any does and both rows are shown.
    std::optional<QLineF> line(LaneId from, Nanoseconds start, LaneId to, Nanoseconds end) const;

    /// Where the layout's position 0 would be if all rows scrolled.
    double origin() const;

    bool operator==(const TimelineView&) const = default;
};

} // namespace warpline
