#include "views/core/ruler.h"

#include "model/report/units.h"
#include "views/core/marker_color.h"
#include "views/core/text.h"

#include <QPainter>

#include <algorithm>
#include <limits>

namespace warpline {

namespace {

Nanoseconds rulerStep(const Scene& scene, const TimeAxis& axis)
{
    const auto room = [&](Nanoseconds time) {
        const Nanoseconds resolution = axis.step(6 * scene.line());
        return QFontMetrics(scene.font).horizontalAdvance(QString::fromStdString(formatInstant(time, resolution)));
    };
    return axis.step(std::max(6 * scene.line(), room(axis.range.to) + scene.line()));
}

/// Offsets are round numbers, so they need no fixed count of digits.
QString offsetText(Nanoseconds offset)
{
    auto value = static_cast<double>(offset.count());
    for (const char* unit : {" ns", " µs", " ms"}) {
        if (value < 1000)
            return QString::number(value) + unit;
        value /= 1000;
    }
    return QString::number(value, 'g', 10) + " s";
}

/// The markers that start in one column of pixels share a flag.
struct RulerFlag {
    const Marker* marker = nullptr; ///< The user's before the trace's.
    std::size_t count = 0;
    double x = 0;
    double end = 0; ///< Of the longest.
    QString label; ///< Empty where there is no room.
    double labelLeft = 0;
    double labelWidth = 0;
};

bool markerInSight(const Marker& marker, TimeRange range)
{
    return marker.range.from < range.to && marker.range.to >= range.from;
}

/// Each label takes the room up to the next flag. The user's own may cover the trace's, lest they be lost among them.
void labelRulerFlags(std::vector<RulerFlag>& flags, const Scene& scene, const TimeAxis& axis)
{
    const QFontMetricsF metrics(scene.font);
    const double line = scene.line();
    const double edge = axis.left + axis.width;
    double nextOwn = edge;
    for (std::size_t i = flags.size(); i-- > 0;) {
        RulerFlag& flag = flags[i];
        const double limit = flag.marker->own || i + 1 == flags.size() ? nextOwn : flags[i + 1].x;
        const double after = limit - flag.x - 2;
        // The last flag turns round at the edge.
        const double before = i + 1 < flags.size() ? 0 : flag.x - (i > 0 ? flags[i - 1].x : axis.left) - 2;
        if (flag.marker->own)
            nextOwn = flag.x;
        if (std::max(after, before) < 2 * line)
            continue;
        flag.label = displayText(flag.marker->text.empty() ? flag.marker->category : flag.marker->text, 100);
        if (flag.count > 1)
            flag.label.prepend(QString("(%1) ").arg(flag.count));
        const double wanted = std::min(metrics.horizontalAdvance(flag.label) + line * 0.6, 20 * line);
        const bool turned = after < std::min(wanted, 4 * line) && before > after;
        flag.labelWidth = std::min(wanted, turned ? before : after);
        flag.labelLeft = turned ? flag.x + 1 - flag.labelWidth : flag.x;
        if (turned)
            nextOwn = flag.labelLeft;
    }
}

/// From left to right. Beyond one pass over the markers, the cost follows the pixels.
std::vector<RulerFlag> rulerFlags(const Scene& scene, const TimeAxis& axis)
{
    if (scene.definitions().markers.empty() || axis.width < 1)
        return {};
    std::vector<RulerFlag> flags(static_cast<std::size_t>(axis.width));
    for (const Marker& marker : scene.definitions().markers) {
        if (!markerInSight(marker, axis.range))
            continue;
        const auto column = std::min(static_cast<std::size_t>(axis.x(marker.range.from) - axis.left), flags.size() - 1);
        RulerFlag& flag = flags[column];
        if (flag.count++ == 0 || (marker.own && !flag.marker->own))
            flag.marker = &marker;
        flag.x = axis.left + static_cast<double>(column);
        flag.end = std::max(flag.end, axis.x(marker.range.to));
    }
    std::erase_if(flags, [](const RulerFlag& flag) { return flag.count == 0; });
    labelRulerFlags(flags, scene, axis);
    return flags;
}

void paintMarkers(QPainter& painter, const Scene& scene, const TimeAxis& axis, double top)
{
    std::vector<RulerFlag> flags = rulerFlags(scene, axis);
    std::stable_partition(flags.begin(), flags.end(), [](const RulerFlag& flag) { return !flag.marker->own; });
    const double line = scene.line();
    for (const RulerFlag& flag : flags) {
        const QColor color = markerColor(scene.theme, *flag.marker);
        if (!flag.label.isEmpty()) {
            const QRectF cloth(flag.labelLeft, top - 1, flag.labelWidth, line);
            const QRgb base = scene.theme.base().rgb();
            painter.fillRect(cloth, QColor(mixColors(base, color.rgb(), flag.marker->own ? 0.24 : 0.16)));
            painter.setPen(scene.theme.text());
            drawElided(painter, cloth.adjusted(line * 0.3, 0, -line * 0.2, 0), flag.label);
        }
        painter.fillRect(QRectF(flag.x, top - 1, flag.marker->own ? 2 : 1, line + 3), color);
        if (flag.end > flag.x + 1)
            painter.fillRect(QRectF(flag.x, top - 2, flag.end - flag.x, 2), color);
    }
}

} // namespace

int rulerHeight(const Scene& scene)
{
    return scene.line() * (scene.definitions().markers.empty() ? 3 : 5) / 2 + 2;
}

std::vector<Nanoseconds> rulerTicks(const Scene& scene, const TimeAxis& axis)
{
    return axis.ticks(rulerStep(scene, axis));
}

QStringList rulerLabels(const Scene& scene, const TimeAxis& axis)
{
    const Nanoseconds step = rulerStep(scene, axis);
    const std::vector<Nanoseconds> ticks = axis.ticks(step);
    QStringList labels;
    for (const Nanoseconds tick : ticks) {
        if (ticks.front().count() == 0)
            labels << (tick.count() == 0 ? "0 s" : offsetText(tick));
        else if (tick == ticks.front())
            labels << QString::fromStdString(formatInstant(tick, step));
        else
            labels << "+" + offsetText(tick - ticks.front());
    }
    return labels;
}

void paintRuler(QPainter& painter, const Scene& scene, const TimeAxis& axis, int top)
{
    const std::vector<Nanoseconds> ticks = rulerTicks(scene, axis);
    const QStringList labels = rulerLabels(scene, axis);
    const int labelHeight = scene.line() * 3 / 2;
    painter.save();
    painter.setFont(scene.font);
    for (qsizetype i = 0; i < labels.size(); ++i) {
        const int x = static_cast<int>(axis.x(ticks[i]));
        painter.fillRect(QRect(x, top + 4, 1, rulerHeight(scene) - 4), scene.theme.border());
        const QRectF area(x + 4, top, axis.left + axis.width - x - 4, labelHeight);
        painter.setPen(i == 0 ? scene.theme.text() : scene.theme.muted());
        if (painter.fontMetrics().horizontalAdvance(labels[i]) < area.width())
            drawElided(painter, area, labels[i]);
    }
    paintMarkers(painter, scene, axis, top + labelHeight);
    painter.restore();
}

const Marker* markerAt(const Scene& scene, const TimeAxis& axis, double x)
{
    // A pole comes before a label, and that before the bar of a marker that lasts.
    const double reach = scene.line() / 2.0;
    const Marker* nearest = nullptr;
    double least = std::numeric_limits<double>::infinity();
    for (const RulerFlag& flag : rulerFlags(scene, axis)) {
        const bool onLabel = x >= flag.labelLeft && x < flag.labelLeft + flag.labelWidth;
        const double distance = onLabel ? std::min(std::abs(flag.x - x), reach) : std::abs(flag.x - x);
        if ((distance <= reach || (x > flag.x && x <= flag.end + reach)) && distance < least) {
            nearest = flag.marker;
            least = distance;
        }
    }
    return nearest;
}

} // namespace warpline
