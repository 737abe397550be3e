// One frame of the timeline: what is asked for, and what the queries answer. Positions count from the plot's corner.
#pragma once

#include "model/query/gpu.h"
#include "model/query/messages.h"
#include "model/query/timeline.h"
#include "views/core/time_axis.h"
#include "views/timeline/row_layout.h"

#include <QLineF>
#include <QSize>

#include <algorithm>
#include <span>

namespace warpline {

struct TimelineView {
    Scope scope;
    std::shared_ptr<const RowLayout> layout;
    QSize size;
    double scale = 1; ///< Device pixels in a logical one.
    double rowHeight = 0;
    double scroll = 0;
    bool messages = true;
    bool launches = true;

    TimeAxis axis() const { return {scope.range, 0, static_cast<double>(size.width())}; }
    int deviceWidth() const { return qRound(size.width() * scale); }
    double top(const Row& row) const { return row.top * rowHeight - scroll; }
    double bottom(const Row& row) const { return (row.top + row.height) * rowHeight - scroll; }

    /// Between the boxes of two rows. Tall rows spend their room on it, since lines are easiest to follow there.
    double gap() const { return rowHeight * std::clamp(rowHeight / 160, 0.125, 0.25); }

    std::span<const Row> visibleRows() const;
    const Row* rowAt(double y) const;

    /// The part of a line between two rows that lies inside the range, if any does and both rows are shown.
    std::optional<QLineF> line(LaneId from, Nanoseconds start, LaneId to, Nanoseconds end) const;

    bool operator==(const TimelineView&) const = default;
};

/// Where the boxes of a row go, in device pixels. Rows that fall on one line of pixels share a band.
struct Band {
    int top = 0;
    int height = 0;
};

struct TimelineFrame {
    TimelineView view;
    std::vector<Band> bands;
    std::vector<RowPicture> pictures; ///< One for each band.
    MessageLines messages;
    std::vector<LaunchLink> launches;

    bool thinned() const { return messages.lines.size() < messages.total; }

    /// "5.300 s + 30.0 ms · 18 messages", or "200 of 9,000 messages".
    QString note() const;

    /// Why there is nothing to see. Empty if there is something.
    QString emptyReason() const;
};

TimelineFrame queryFrame(const Trace& trace, const TimelineView& view, const std::stop_token& stop = {});

} // namespace warpline
