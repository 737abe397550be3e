#include "views/core/ruler.h"

#include "model/report/units.h"
#include "views/core/text.h"

#include <QPainter>

#include <map>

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

bool markerInSight(const Marker& marker, TimeRange range)
{
    return marker.range.from < range.to && marker.range.to >= range.from;
}

void paintMarkers(QPainter& painter, const Scene& scene, const TimeAxis& axis, double top)
{
    std::map<int, const Marker*> byPixel;
    for (const Marker& marker : scene.definitions().markers) {
        if (markerInSight(marker, axis.range))
            byPixel.emplace(qRound(axis.x(marker.range.from)), &marker);
    }
    const double line = scene.line();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(scene.theme.accent());
    for (auto entry = byPixel.begin(); entry != byPixel.end(); ++entry) {
        const double x = entry->first;
        const double limit = std::next(entry) == byPixel.end() ? axis.left + axis.width : std::next(entry)->first;
        const double bottom = top + line;
        painter.setPen(Qt::NoPen);
        painter.drawRect(QRectF(x, bottom - 2, std::max(axis.x(entry->second->range.to) - x, 0.0), 2));
        painter.drawPolygon(QPolygonF({{x - line / 4, top + line / 3}, {x + line / 4, top + line / 3}, {x, bottom}}));
        painter.setPen(scene.theme.accent());
        if (limit - x > 3 * line)
            drawElided(painter, {x + line / 2, top - 1, limit - x - line, line}, displayText(entry->second->text));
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
    const Marker* nearest = nullptr;
    for (const Marker& marker : scene.definitions().markers) {
        const double from = axis.x(marker.range.from);
        const double reach = scene.line() / 2.0;
        if (!markerInSight(marker, axis.range) || x < from - reach || x > axis.x(marker.range.to) + reach)
            continue;
        if (!nearest || std::abs(from - x) < std::abs(axis.x(nearest->range.from) - x))
            nearest = &marker;
    }
    return nearest;
}

} // namespace warpline
