#include "views/time_charts/radar_picture.h"

#include "views/core/text.h"
#include "views/time_charts/quantity_options.h"
#include "views/time_charts/value_axis.h"

#include <cmath>

namespace warpline {

namespace {

class RadarPicture : public TimePicture {
public:
    RadarPicture(const Scene& pictureScene, const TimeView& pictureView, const ChartOptions& options,
                 const std::stop_token& stop)
        : TimePicture(pictureScene, pictureView)
        , m_query{.slices = {view.scope.range, view.size.width()}, .filter = view.scope.filter}
    {
        try {
            m_query.quantity = mappedQuantity(scene.trace, options).value_or(Quantity{});
        } catch (const ExpressionError& error) {
            emptyReason = displayText(error.what());
            return;
        }
        if (m_query.quantity.steps.empty()) {
            emptyReason = "This trace has no counters and no calls";
            return;
        }
        const std::string statistic = options.get("statistic");
        m_statistic = statistic == "max" ? &CounterPixel::max
            : statistic == "min"         ? &CounterPixel::min
                                         : &CounterPixel::mean;
        const std::vector<LocationId> locations = quantityLocations(scene.trace, m_query.quantity, view.scope.filter);
        note = quantityTitle(m_query.quantity) + " · " + countText(locations.size(), "location");
        if (m_statistic != &CounterPixel::mean)
            note += statistic == "max" ? " · maximum" : " · minimum";
        if (locations.empty()) {
            emptyReason = (view.scope.filter.ranks.empty() ? "No location has " : "None of these ranks has ")
                + displayText(m_query.quantity.name);
            return;
        }
        layOut(locations);
        if (scene.trace.isRemote() && !view.fitted) {
            // Cells travel as exact figures, so a frame can afford only so many.
            const auto slices
                = std::min(m_query.slices.size(), std::max<std::size_t>(24'000 / m_query.rows.size(), 32));
            m_query.slices = {view.scope.range, static_cast<int>(slices)};
        }
        m_cells = queryQuantity(scene.trace, m_query, stop);
        fitScale();
    }

    void paintPlot(QPainter& painter) const override
    {
        // At full size, since a viewer of SVG or PDF would blur what it enlarges.
        QImage image(view.deviceWidth(), std::max(qRound(m_height * view.scale), 1), QImage::Format_RGB32);
        if (image.isNull())
            throw std::bad_alloc();
        const QRgb base = scene.theme.base().rgb();
        image.fill(base);
        std::vector<QRgb> colors(image.width());
        for (std::size_t row = 0; row < m_cells.size(); ++row) {
            for (std::size_t x = 0; x < colors.size(); ++x) {
                const CounterPixel& cell = m_cells[row][x * m_query.slices.size() / colors.size()];
                colors[x] = cell.known() ? heatColor(m_scale.share(cell.*m_statistic)) : base;
            }
            const int bottom = qRound((topOf(row + 1) - (topOf(1) >= 8 ? 1 : 0)) * view.scale);
            for (int y = qRound(topOf(row) * view.scale); y < std::min(bottom, image.height()); ++y)
                std::ranges::copy(colors, reinterpret_cast<QRgb*>(image.scanLine(y)));
        }
        painter.drawImage(QRectF(0, 0, view.size.width(), m_height), image);
    }

    void paintLabels(QPainter& painter) const override
    {
        const Definitions& definitions = scene.definitions();
        const double line = scene.line();
        painter.setFont(scene.font);
        painter.setPen(scene.theme.text());
        const auto stride = static_cast<std::size_t>(std::ceil(line * 0.9 / topOf(1)));
        for (std::size_t row = 0; row < m_cells.size(); row += stride == 1 ? 1 : stride * 3 / 2) {
            const LocationId location = m_query.rows[row].front();
            const QRectF area(line / 2 - view.gutter, topOf(row), view.gutter - line / 2 - 4,
                              std::max(topOf(1), line * 0.9));
            if (area.bottom() <= std::min<double>(m_height + line / 2, view.size.height() + 1))
                drawElided(painter, area,
                           displayText(m_byProcess ? definitions[definitions[location].process].name
                                                   : definitions.fullName(location)));
        }
        if (view.size.height() - m_height >= line)
            paintScale(painter);
    }

    void paintSelection(QPainter& painter, const TimeAxis& axis, const Selection& selection) const override
    {
        const auto row = std::ranges::find_if(m_query.rows, [&](const std::vector<LocationId>& locations) {
            return selection.call && std::ranges::binary_search(locations, selection.call->id.lane.location);
        });
        if (row == m_query.rows.end()) {
            painter.save();
            painter.setClipRect(0, 0, qRound(axis.width), m_height);
            TimePicture::paintSelection(painter, axis, selection);
            painter.restore();
        } else if (const Call& call = *selection.call; call.end >= axis.range.from && call.start <= axis.range.to) {
            const double extra = std::max(6 - topOf(1), 0.0) / 2;
            paintOutline(painter,
                         {axis.x(call.start), topOf(row - m_query.rows.begin()) - extra,
                          axis.x(call.end) - axis.x(call.start), topOf(1) + 2 * extra});
        }
    }

    TimeHit hitAt(QPointF point) const override
    {
        if (point.y() >= m_height)
            return {};
        const std::size_t row = placeAt(point.y());
        const std::vector<LocationId>& locations = m_query.rows[row];
        TimeHit hit{.lines = {displayText(scene.definitions().fullName(locations.front()))}};
        if (locations.size() > 1)
            hit.lines.front() += " and " + countText(locations.size() - 1, "more location");
        if (point.x() < 0)
            return hit;
        const Nanoseconds time = view.axis().timeAt(point.x() + 0.5);
        const std::size_t x = m_query.slices.at(time);
        hit.lines << sliceText(m_query.slices[x]) << pixelLines(m_cells[row][x], m_query.quantity);
        leadToCallAt(hit, {locations.front()}, time);
        return hit;
    }

    std::optional<LaneId> laneAt(double y) const override { return LaneId{m_query.rows[placeAt(y)].front()}; }

private:
    /// Where there are more locations than lines of pixels, neighbours share a line.
    void layOut(const std::vector<LocationId>& locations)
    {
        const int line = scene.line();
        const int room = std::max(view.size.height() - (view.size.height() >= 3 * line ? line * 3 / 2 : 0), 1);
        m_height = static_cast<int>(std::min<std::size_t>(room, locations.size() * 8 * line));
        m_query.rows.resize(std::min<std::size_t>(locations.size(), m_height));
        for (std::size_t i = 0; i < locations.size(); ++i)
            m_query.rows[i * m_query.rows.size() / locations.size()].push_back(locations[i]);
        const auto processOf = [&](LocationId location) { return scene.definitions()[location].process; };
        const auto kindOf = [&](LocationId location) { return scene.definitions()[location].kind; };
        m_byProcess = std::ranges::adjacent_find(locations, {}, processOf) == locations.end()
            && std::ranges::count(locations, LocationKind::Stream, kindOf) == 0;
    }

    void fitScale()
    {
        double least = NAN;
        double most = NAN;
        for (const std::vector<CounterPixel>& row : m_cells) {
            for (const CounterPixel& cell : row) {
                least = std::fmin(least, cell.*m_statistic);
                most = std::fmax(most, cell.*m_statistic);
            }
        }
        if (std::isnan(least))
            emptyReason = displayText(m_query.quantity.name) + " has no values in this range";
        else
            m_scale = ValueAxis::around(least, most, 20);
    }

    void paintScale(QPainter& painter) const
    {
        const double line = scene.line();
        const QRectF area(0, m_height, view.size.width(), line * 1.5);
        painter.fillRect(QRectF(0, m_height, area.width(), view.size.height() - m_height), scene.theme.base());
        painter.setPen(scene.theme.muted());
        const QString low = m_scale.label(m_scale.low, m_query.quantity.unit);
        const QString high = m_scale.label(m_scale.high, m_query.quantity.unit);
        const double left = painter.fontMetrics().horizontalAdvance(low) + line / 2;
        const double width
            = std::min(area.width() - left - painter.fontMetrics().horizontalAdvance(high) - line, 14 * line);
        if (width < line)
            return;
        QLinearGradient gradient(left, 0, left + width, 0);
        for (int i = 0; i <= 8; ++i)
            gradient.setColorAt(i / 8.0, heatColor(i / 8.0));
        painter.fillRect(QRectF(left, area.center().y() - line / 3, width, line * 2 / 3), gradient);
        drawElided(painter, area, low);
        drawElided(painter, area.adjusted(left + width + line / 2, 0, 0, 0), high);
    }

    double topOf(std::size_t row) const
    {
        return static_cast<double>(row) * m_height / static_cast<double>(m_cells.size());
    }
    std::size_t placeAt(double y) const
    {
        return std::min(static_cast<std::size_t>(std::max(y + 0.5, 0.0) / topOf(1)), m_cells.size() - 1);
    }

    QuantityQuery m_query;
    double CounterPixel::*m_statistic = &CounterPixel::mean;
    std::vector<std::vector<CounterPixel>> m_cells;
    ValueAxis m_scale;
    int m_height = 0;
    bool m_byProcess = false; ///< The process's name tells the rows apart.
};

} // namespace

TimePicturePointer makeRadarPicture(const Scene& scene, const TimeView& view, const ChartOptions& options,
                                    const std::stop_token& stop)
{
    return std::make_shared<RadarPicture>(scene, view, options, stop);
}

} // namespace warpline
