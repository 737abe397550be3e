// The vertical axis of a time chart, and its numbers in words.
#pragma once

#include "views/time_charts/time_picture.h"

namespace warpline {

/// From a round number to a round number.
struct ValueAxis {
    /// Takes in `least` to `most` with about `steps` steps, and zero too unless that would flatten the curve.
    static ValueAxis around(double least, double most, double steps, double finestStep = 0);

    double low = 0;
    double high = 1;
    double step = 1;

    double share(double value) const { return (value - low) / (high - low); }
    std::vector<double> ticks() const;

    /// With the digits that tell it from the next tick.
    QString label(double tick, const std::string& unit) const;
};

/// "1.25 GB/s", "3.1 M/s", "12 %".
QString valueText(double value, const std::string& unit, int digits = 6);

/// The lines across the plot, and their labels in the gutter.
void paintValueGrid(QPainter& painter, const Scene& scene, const ValueAxis& axis, const QRectF& plot);
void paintValueLabels(QPainter& painter, const Scene& scene, const ValueAxis& axis, const QRectF& plot, int gutter,
                      const std::string& unit);

/// "5.311 s + 20.4 µs".
QString sliceText(TimeRange slice);

} // namespace warpline
