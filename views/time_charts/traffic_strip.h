// The strip above a call stack: a triangle for each send and receive, over a bar for each collective.
#pragma once

#include "model/query/location_traffic.h"
#include "views/time_charts/time_picture.h"

namespace warpline {

class TrafficStrip {
public:
    /// `scene` and `view` must outlive it.
    TrafficStrip(const Scene& scene, const TimeView& view, LocationId location, const std::stop_token& stop);

    static int height(const Scene& scene) { return scene.line() * 3 / 2; }

    void paintPlot(QPainter& painter) const;
    void paintLabels(QPainter& painter) const;
    TimeHit hitAt(QPointF point) const;

    /// Around the marks of a message's ends, where they are this location's and in the range.
    std::vector<QRectF> boxesOf(const Message& message, const TimeAxis& axis) const;

    /// "12 sent, 14 received". Empty if there are none.
    QString note() const;

private:
    double xOf(std::size_t slice) const;
    QPolygonF triangle(MessageSide side, double x, double middle) const;
    TimeHit messagesIn(std::size_t slice, MessageSide side) const;

    const Scene& m_scene;
    const TimeView& m_view;
    LocationId m_location;
    TimeSlices m_slices;
    std::vector<TrafficSlice> m_traffic;
};

} // namespace warpline
