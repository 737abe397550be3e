#include "views/timeline/counter_curves.h"

#include "model/report/units.h"
#include "views/core/text.h"
#include "views/timeline/frame.h"

#include <QPainter>

#include <map>

namespace warpline {

namespace {

constexpr double thinnestCurveRow = 8;

const Row* rowOfCounter(const Definitions& definitions, const RowLayout& layout, LocationId location)
{
    if (definitions[location].lanes > 0 || layout.rowOf({location}))
        return layout.rowOf({location});
    std::size_t first = indexOf(location);
    while (first > 0 && definitions.locations[first - 1].process == definitions[location].process)
        --first;
    for (; first < indexOf(location); ++first) {
        if (const Row* row = layout.rowOf({static_cast<LocationId>(first)}))
            return row;
    }
    return nullptr;
}

/// All curves share one scale. It follows the means, since one spike would flatten them.
std::pair<double, double> curveScale(const std::vector<CounterCurve>& curves)
{
    double low = 0;
    double high = 0;
    for (const CounterCurve& curve : curves) {
        for (const CounterPixel& pixel : curve.pixels) {
            if (std::isfinite(pixel.mean)) {
                low = std::min(low, pixel.mean);
                high = std::max(high, pixel.mean);
            }
        }
    }
    return {low, high};
}

QString overlaidValueText(const TimelineLayers& layers, double value)
{
    const QString unit = displayText(layers.counter->unitIn(layers.counterMode), 40);
    return (displayText(formatMagnitude(value)) + (unit.startsWith('/') ? "" : " ") + unit).trimmed();
}

} // namespace

std::vector<CounterCurve> queryCounterCurves(const Trace& trace, const TimelineView& view, const std::stop_token& stop)
{
    if (!view.layers.counter)
        return {};
    std::map<const Row*, std::vector<CounterSource>> sources;
    for (const CounterSource& source : view.layers.counter->sources) {
        const Row* row = rowOfCounter(trace.definitions(), *view.layout, source.location);
        if (row && view.unit(*row) >= thinnestCurveRow && view.bottom(*row) > view.ceiling(*row)
            && view.top(*row) < view.size.height())
            sources[row].push_back(source);
    }
    CounterRowsQuery query{{}, view.layers.counterMode, view.scope.range, view.size.width()};
    std::vector<CounterCurve> curves;
    for (const auto& [row, list] : sources) {
        curves.push_back({row, list.size()});
        query.rows.push_back(list);
    }
    std::vector<std::vector<CounterPixel>> rows = queryCounterRows(trace, query, stop);
    for (std::size_t i = 0; i < curves.size(); ++i)
        curves[i].pixels = std::move(rows[i]);
    return curves;
}

void paintCounterCurves(QPainter& painter, const Scene& scene, const TimelineFrame& frame)
{
    if (frame.curves.empty())
        return;
    const TimelineView& view = frame.view;
    const std::pair<double, double> scale = curveScale(frame.curves);
    QColor wash = scene.theme.base();
    wash.setAlpha(150);
    QColor shade = scene.theme.text();
    shade.setAlpha(50);
    painter.save();
    for (const CounterCurve& curve : frame.curves) {
        const Row& row = *curve.row;
        const double floor = view.bottom(row) - view.gap(row) / 2 - 1.5;
        const double height = view.unit(row) - view.gap(row) - 2.5;
        const auto y = [&](double value) {
            const double share = scale.second > scale.first ? (value - scale.first) / (scale.second - scale.first) : 0;
            return std::max(floor - height * std::clamp(share, 0.0, 1.0), view.ceiling(row));
        };
        painter.setRenderHint(QPainter::Antialiasing, false);
        painter.fillRect(view.area(row), wash);
        QList<QLineF> steps;
        for (std::size_t i = 0; i < curve.pixels.size(); ++i) {
            const CounterPixel& pixel = curve.pixels[i];
            if (!pixel.known())
                continue;
            const auto x = static_cast<double>(i);
            if (y(pixel.min) - y(pixel.max) >= 1)
                painter.fillRect(QRectF(x, y(pixel.max), 1, y(pixel.min) - y(pixel.max)), shade);
            const double before = y(i > 0 && curve.pixels[i - 1].known() ? curve.pixels[i - 1].mean : pixel.mean);
            const QLineF step(x, before, x + 1, y(pixel.mean));
            if (step.dy() == 0 && !steps.isEmpty() && steps.back().dy() == 0 && steps.back().p2() == step.p1())
                steps.back().setP2(step.p2());
            else
                steps << step;
        }
        // Single lines of one pixel take Qt's quick path; a wide polyline would take many frames.
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(scene.theme.text(), 1));
        painter.drawLines(steps);
    }
    painter.restore();
}

QString counterCurveNote(const TimelineFrame& frame)
{
    const TimelineLayers& layers = frame.view.layers;
    if (!layers.counter)
        return {};
    const QString name = displayText(layers.counter->name, 60);
    if (frame.curves.empty())
        return frame.view.rowHeight < thinnestCurveRow ? "rows too thin for " + name : "no " + name + " in these rows";
    const auto [low, high] = curveScale(frame.curves);
    return name + " from " + (low == 0 ? "0" : overlaidValueText(layers, low)) + " to "
        + overlaidValueText(layers, high);
}

QStringList describeCounterAt(const TimelineFrame& frame, QPointF point)
{
    const auto curve = std::ranges::find(frame.curves, frame.view.rowAt(point.y()), &CounterCurve::row);
    if (curve == frame.curves.end() || point.x() < 0 || point.x() >= frame.view.size.width())
        return {};
    const CounterPixel& pixel = curve->pixels[static_cast<std::size_t>(point.x())];
    if (!pixel.known())
        return {};
    const TimelineLayers& layers = frame.view.layers;
    QString text = displayText(layers.counter->name, 60) + ": " + overlaidValueText(layers, pixel.mean);
    if (curve->sources > 1)
        text += ", the mean of " + countText(curve->sources, "location");
    if (pixel.min != pixel.max)
        text += " (" + overlaidValueText(layers, pixel.min) + " to " + overlaidValueText(layers, pixel.max) + ")";
    return {text};
}

} // namespace warpline
