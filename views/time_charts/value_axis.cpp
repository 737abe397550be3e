#include "views/time_charts/value_axis.h"

#include "model/report/units.h"
#include "views/core/text.h"

#include <cmath>

namespace warpline {

ValueAxis ValueAxis::around(double least, double most, double steps, double finestStep)
{
    constexpr double limit = 1e300;
    least = std::clamp(least, -limit, limit);
    most = std::clamp(most, least, limit);
    const double size = std::max(std::abs(least), std::abs(most));
    if (size < 1 / limit)
        return {};
    if (const double spread = most - least; spread > size / 4 || spread < size * 1e-12) {
        least = std::min(least, 0.0);
        most = std::max(most, 0.0);
    }
    // Rounding must not push 100% on to the next tick.
    constexpr double slack = 1e-9;
    const double wanted = std::max((most - least) / std::max(steps, 1.0), finestStep);
    const double decade = std::pow(10, std::floor(std::log10(wanted)));
    const double ratio = wanted / decade - slack;
    const double step = decade * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
    const double first = std::floor(least / step + slack);
    return {first * step, std::max(std::ceil(most / step - slack), first + 1) * step, step};
}

std::vector<double> ValueAxis::ticks() const
{
    std::vector<double> result;
    for (int i = 0, count = qRound((high - low) / step); i <= count; ++i)
        result.push_back((std::round(low / step) + i) * step);
    return result;
}

QString ValueAxis::label(double tick, const std::string& unit) const
{
    const double needed = std::ceil(std::log10(std::max(std::abs(low), std::abs(high)) / step)) + 1;
    return valueText(tick, unit, std::clamp(static_cast<int>(needed), 3, 15));
}

QString valueText(double value, const std::string& unit, int digits)
{
    constexpr std::array prefixes{"", "k", "M", "G", "T", "P", "E"};
    std::size_t power = 0;
    for (; std::abs(value) >= 1000 && power + 1 < prefixes.size() && unit != "%"; ++power)
        value /= 1000;
    QString name = displayText(unit, 24);
    if (name.startsWith("bytes", Qt::CaseInsensitive))
        name.replace(0, 5, "B");
    // A prefix is joined only to a symbol: "2 kW", but "2 k misses".
    const QString gap = power > 0 && name.section('/', 0, 0).size() > 2 ? " " : "";
    return (QString::number(value + 0.0, 'g', digits) + " " + prefixes[power] + gap + name).trimmed();
}

void paintValueGrid(QPainter& painter, const Scene& scene, const ValueAxis& axis, const QRectF& plot)
{
    for (const double tick : axis.ticks()) {
        const double y = std::round(plot.bottom() - plot.height() * axis.share(tick));
        painter.fillRect(QRectF(plot.left(), y, plot.width(), 1),
                         tick == 0 ? scene.theme.border() : scene.theme.grid());
    }
}

void paintValueLabels(QPainter& painter, const Scene& scene, const ValueAxis& axis, const QRectF& plot, int gutter,
                      const std::string& unit)
{
    painter.setFont(scene.font);
    painter.setPen(scene.theme.muted());
    const double line = scene.line();
    const std::vector<double> ticks = axis.ticks();
    const std::size_t last = ticks.size() - 1;
    // Both ends always have a label, so that nobody takes the wrong line for zero.
    if (plot.height() < line * 0.75) {
        drawElided(painter, QRectF(-gutter, plot.center().y() - line / 2, gutter - line / 2, line),
                   axis.label(ticks.front(), unit) + " to " + axis.label(ticks.back(), unit), Qt::AlignRight);
        return;
    }
    std::size_t stride = 1;
    while (stride < last
           && (last % stride != 0 || plot.height() * static_cast<double>(stride) / static_cast<double>(last) < line))
        ++stride;
    for (std::size_t i = 0; i <= last; i += stride) {
        const double top = plot.bottom() - plot.height() * axis.share(ticks[i]) - line / 2;
        drawElided(painter, QRectF(-gutter, top, gutter - line / 2, line), axis.label(ticks[i], unit), Qt::AlignRight);
    }
}

QString sliceText(TimeRange slice)
{
    return QString::fromStdString(formatInstant(slice.from, slice.length())) + " + " + durationText(slice.length());
}

} // namespace warpline
