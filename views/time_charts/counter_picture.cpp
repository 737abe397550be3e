#include "views/time_charts/counter_picture.h"

#include "model/query/in_parallel.h"
#include "views/core/legend.h"
#include "views/core/text.h"
#include "views/time_charts/location_names.h"
#include "views/time_charts/value_axis.h"

#include <cmath>

namespace warpline {

namespace {

struct CounterStrip {
    QuantityTable content;
    std::vector<CounterPixel> pixels;
    std::optional<ValueAxis> axis; ///< Empty if nothing has a value.
    QRectF heading;
    QRectF plot;
    QColor color;
};

class CounterPicture : public TimePicture {
public:
    CounterPicture(const Scene& pictureScene, const TimeView& pictureView, const ChartOptions& options,
                   const std::stop_token& stop)
        : TimePicture(pictureScene, pictureView)
        , m_slices(view.scope.range, view.deviceWidth())
    {
        std::vector<Quantity> quantities;
        try {
            quantities = plottedQuantities(scene.trace, options);
        } catch (const ExpressionError& error) {
            emptyReason = displayText(error.what());
            return;
        }
        rows = static_cast<int>(quantities.size());
        if (rows == 0) {
            emptyReason = view.fitted
                ? "This trace has no counters"
                : "This trace has no counters. Click “Counters” to plot the time in a group, such as MPI.";
            return;
        }
        rowsInSight = std::clamp(view.size.height() * 2 / (7 * scene.line()), 1, rows);
        const int first = std::min(view.firstRow, rows - rowsInSight);
        std::vector<std::future<CounterStrip>> strips(rowsInSight);
        for (int i = 0; i < rowsInSight; ++i) {
            strips[i] = askAlongside(scene.trace, [&, i] {
                return makeStrip(
                    stripContent(scene.trace, std::move(quantities[first + i]), view.scope.filter, options), i,
                    scene.theme.seriesColor(first + i), stop);
            });
        }
        for (std::future<CounterStrip>& strip : strips)
            m_strips.push_back(strip.get());
        const std::size_t recorded = queryNamedCounters(scene.trace).size();
        if (view.fitted && rowsInSight < rows)
            note = QString("the first %1 of ").arg(rowsInSight) + countText(rows, "counter");
        else if (recorded > 0)
            note = countText(recorded, "counter") + " in the trace";
    }

    void paintPlot(QPainter& painter) const override
    {
        for (const CounterStrip& strip : m_strips) {
            if (strip.axis) {
                paintValueGrid(painter, scene, *strip.axis, strip.plot);
                paintCurve(painter, strip, *strip.axis);
            }
        }
    }

    void paintLabels(QPainter& painter) const override
    {
        const int line = scene.line();
        for (const CounterStrip& strip : m_strips) {
            painter.fillRect(strip.heading, scene.theme.band());
            QRectF area = strip.heading.adjusted(line / 2.0, 0, -line / 2.0, 0);
            area.setLeft(area.left() + paintSwatch(painter, scene, area.toRect(), strip.color));
            painter.setFont(scene.boldFont());
            painter.setPen(scene.theme.text());
            const QString title = quantityTitle(strip.content.quantity);
            drawElided(painter, area, title);
            area.setLeft(area.left() + painter.fontMetrics().horizontalAdvance(title) + line * 0.75);
            painter.setFont(scene.font);
            painter.setPen(scene.theme.muted());
            if (area.width() > 3 * line)
                drawElided(painter, area, whereOf(strip));
            if (strip.axis)
                paintValueLabels(painter, scene, *strip.axis, strip.plot, view.gutter, strip.content.quantity.unit);
            else
                drawElided(painter, strip.plot,
                           strip.content.locations.empty() ? "Not recorded on these locations"
                                                           : "No values in this range",
                           Qt::AlignHCenter);
        }
    }

    void paintSelection(QPainter& painter, const TimeAxis& axis, const Selection& selection) const override
    {
        QRegion curves(0, 0, qRound(axis.width), view.size.height());
        for (const CounterStrip& strip : m_strips)
            curves -= strip.heading.toRect();
        painter.save();
        painter.setClipRegion(curves, Qt::IntersectClip);
        TimePicture::paintSelection(painter, axis, selection);
        painter.restore();
    }

    TimeHit hitAt(QPointF point) const override
    {
        const CounterStrip& strip = stripAt(point.y());
        TimeHit hit{.lines = {quantityTitle(strip.content.quantity), whereOf(strip)}};
        if (point.x() < 0 || point.y() < strip.heading.bottom())
            return hit;
        const Nanoseconds time = view.axis().timeAt(point.x() + 0.5 / view.scale);
        const std::size_t x = m_slices.at(time);
        hit.lines << sliceText(m_slices[x]) << pixelLines(strip.pixels[x], strip.content.quantity);
        if (const std::optional<LaneId> lane = laneAt(point.y()))
            leadToCallAt(hit, *lane, time);
        return hit;
    }

    std::optional<LaneId> laneAt(double y) const override
    {
        const std::vector<LocationId>& locations = stripAt(y).content.locations;
        return locations.size() == 1 ? std::optional(LaneId{locations.front()}) : std::nullopt;
    }

private:
    CounterStrip makeStrip(QuantityTable content, int place, const QColor& color, const std::stop_token& stop) const
    {
        const double line = scene.line();
        const int height = view.size.height() / rowsInSight;
        const QRectF heading(-view.gutter, height * place, view.gutter + view.size.width(), line + 2);
        const QRectF plot(0, heading.bottom() + line / 2, view.size.width(), std::max(height - 2 * line - 2, 1.0));
        const QuantityQuery query{content.quantity,
                                  m_slices,
                                  view.scope.filter,
                                  {content.locations},
                                  content.combination.value_or(Combination::Mean)};
        CounterStrip strip{
            std::move(content), std::move(queryQuantity(scene.trace, query, stop).front()), {}, heading, plot, color};
        CounterPixel all;
        for (const CounterPixel& pixel : strip.pixels)
            all = {std::fmin(all.min, pixel.min), 0, std::fmax(all.max, pixel.max)};
        if (!std::isnan(all.min))
            strip.axis = ValueAxis::around(all.min, all.max, std::max(plot.height() / (1.5 * line), 3.0));
        return strip;
    }

    const CounterStrip& stripAt(double y) const
    {
        return m_strips[std::clamp(static_cast<int>(y) / std::max(view.size.height() / rowsInSight, 1), 0,
                                   rowsInSight - 1)];
    }

    QString whereOf(const CounterStrip& strip) const
    {
        const std::vector<LocationId>& locations = strip.content.locations;
        if (locations.size() <= 1)
            return locations.empty() ? QString() : displayText(scene.definitions().fullName(locations.front()));
        return (strip.content.combination == Combination::Sum ? "sum of " : "mean and range of ")
            + countText(locations.size(), "location");
    }

    void paintCurve(QPainter& painter, const CounterStrip& strip, const ValueAxis& axis) const
    {
        const auto xOf = [&](std::size_t x) {
            return strip.plot.width() * static_cast<double>(x) / static_cast<double>(m_slices.size());
        };
        const auto yOf = [&](double value) {
            return strip.plot.bottom() - strip.plot.height() * std::clamp(axis.share(value), 0.0, 1.0);
        };
        const QColor tint = mixColors(scene.theme.base().rgb(), strip.color.rgb(), 0.35);
        const double half = 0.75;
        // Upright pieces, each joined to the mean before: a stroked path of this many sharp turns takes far longer.
        for (const bool mean : {false, true}) {
            QRectF piece;
            const auto flush = [&] { painter.fillRect(piece, mean ? strip.color : tint); };
            for (std::size_t x = 0; x < strip.pixels.size(); ++x) {
                const CounterPixel& pixel = strip.pixels[x];
                if (!pixel.known())
                    continue;
                const double before = x > 0 && strip.pixels[x - 1].known() && m_slices.size() * 2 > strip.plot.width()
                    ? strip.pixels[x - 1].mean
                    : pixel.mean;
                const double top = yOf(mean ? std::max(pixel.mean, before) : pixel.max) - half;
                const double bottom = yOf(mean ? std::min(pixel.mean, before) : pixel.min) + half;
                const QRectF next(QPointF(xOf(x), top), QPointF(xOf(x + 1), bottom));
                if (qFuzzyCompare(piece.right(), next.left()) && piece.top() == next.top()
                    && piece.height() == next.height()) {
                    piece.setRight(next.right());
                } else {
                    flush();
                    piece = next;
                }
            }
            flush();
        }
    }

    TimeSlices m_slices;
    std::vector<CounterStrip> m_strips;
};

} // namespace

QuantityTable stripContent(const Trace& trace, Quantity quantity, const Filter& filter, const ChartOptions& options)
{
    const Definitions& definitions = trace.definitions();
    std::vector<LocationId> locations = quantityLocations(trace, quantity, filter);
    const std::string name = options.get("location");
    if (const auto named = locationNamed(definitions, name, matchingLocations(definitions, {}))) {
        const bool exact = name == locationOptionName(definitions, *named);
        std::erase_if(locations, [&](LocationId location) {
            return exact ? location != *named : definitions[location].process != definitions[*named].process;
        });
    }
    const bool sum = options.get("combine") == "sum" && locations.size() > 1;
    return {std::move(quantity), std::move(locations), sum ? Combination::Sum : Combination::Mean};
}

TimePicturePointer makeCounterPicture(const Scene& scene, const TimeView& view, const ChartOptions& options,
                                      const std::stop_token& stop)
{
    return std::make_shared<CounterPicture>(scene, view, options, stop);
}

} // namespace warpline
