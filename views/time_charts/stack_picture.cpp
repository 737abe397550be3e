#include "views/time_charts/stack_picture.h"

#include "model/query/call_stack.h"
#include "views/core/text.h"
#include "views/panels/description.h"
#include "views/time_charts/location_names.h"
#include "views/time_charts/traffic_strip.h"
#include "views/timeline/boxes.h"
#include "views/timeline/call_labels.h"

#include <cmath>

namespace warpline {

namespace {

class StackPicture : public TimePicture {
public:
    StackPicture(const Scene& pictureScene, const TimeView& pictureView, const ChartOptions& options,
                 const std::stop_token& stop)
        : TimePicture(pictureScene, pictureView)
    {
        const Definitions& definitions = scene.definitions();
        const std::optional<LocationId> location = stackLocation(definitions, view.scope.filter, options);
        if (!location) {
            emptyReason = view.scope.filter.ranks.empty() ? "This trace has no calls" : "These ranks have no calls";
            return;
        }
        m_location = *location;
        note = displayText(definitions.fullName(m_location));
        if (!view.scope.filter.hasRank(definitions[m_location].process)) {
            emptyReason = "The filter hides " + note;
            return;
        }
        if (options.isOn("messages", true) && view.size.height() > 2 * TrafficStrip::height(scene)
            && hasTraffic(scene.trace, m_location)) {
            m_strip.emplace(scene, view, m_location, stop);
            m_top += TrafficStrip::height(scene);
        }
        queryRowsInSight(stop);
        if (rows == 0)
            emptyReason = note + " has no calls in this range";
        else if (m_stack.groups.empty() && rows <= rowsInSight && view.firstRow == 0
                 && view.scope.filter.narrowsCalls())
            emptyReason = "The filter hides all calls of " + note + " in this range";
        if (m_strip && !m_strip->note().isEmpty())
            note += " · " + m_strip->note();
        if (view.fitted && rows > rowsInSight)
            note += QString(" · the first %1 levels").arg(rowsInSight);
    }

    void paintPlot(QPainter& painter) const override
    {
        if (m_strip)
            m_strip->paintPlot(painter);
        paintBoxes(painter, scene, m_frame);
        paintCallLabels(painter, scene, m_frame);
    }

    void paintLabels(QPainter& painter) const override
    {
        if (m_strip)
            m_strip->paintLabels(painter);
        painter.setFont(scene.font);
        painter.setPen(scene.theme.muted());
        const double line = scene.line();
        double freeFrom = 0;
        for (std::size_t i = 0; i < m_stack.rows.size(); ++i) {
            const StackRow& row = m_stack.rows[i];
            if (row.depth == 0 && i > 0)
                painter.fillRect(QRectF(-view.gutter, topOf(i), view.gutter, 1), scene.theme.border());
            const QRectF area(line / 2 - view.gutter, topOf(i), view.gutter - line, std::max(m_rowHeight, line * 0.85));
            if (area.top() < freeFrom || area.bottom() > view.size.height() + 1)
                continue;
            freeFrom = area.bottom() - 0.01;
            const QString level = QString("Level %1").arg(row.depth + 1);
            drawElided(painter, area,
                       row.lane.number == 0 ? level : QString("Overlap %1 · ").arg(row.lane.number) + level,
                       Qt::AlignRight);
        }
    }

    void paintSelection(QPainter& painter, const TimeAxis& axis, const Selection& selection) const override
    {
        if (selection.message && m_strip) {
            for (const QRectF& box : m_strip->boxesOf(*selection.message, axis))
                paintOutline(painter, box);
        }
        if (!selection.call)
            return;
        const Call& call = *selection.call;
        const auto row = std::ranges::find_if(
            m_stack.rows, [&](const StackRow& one) { return one.lane == call.id.lane && one.depth == call.depth; });
        if (row == m_stack.rows.end())
            TimePicture::paintSelection(painter, axis, selection);
        else if (call.end >= axis.range.from && call.start <= axis.range.to)
            paintOutline(painter,
                         {axis.x(call.start), topOf(row - m_stack.rows.begin()), axis.x(call.end) - axis.x(call.start),
                          m_rowHeight - 1});
    }

    TimeHit hitAt(QPointF point) const override
    {
        if (m_strip && point.y() < m_top)
            return m_strip->hitAt(point);
        const std::optional<std::size_t> place = placeAt(point.y());
        if (!place || point.x() < 0)
            return {};
        const StackRow& row = m_stack.rows[*place];
        const auto pixel = static_cast<int>(point.x() * view.scale);
        FunctionId shown = FunctionId::None;
        for (const Run& run : m_frame.pictures[*place].runs)
            shown = pixel >= run.x && pixel < run.x + run.width ? run.function : shown;
        for (const Mark& mark : m_frame.pictures[*place].marks)
            shown = std::abs(mark.x - pixel) <= 1 ? mark.function : shown;
        for (const double reach : {0.0, 3.0}) {
            const TimeRange range{view.axis().timeAt(point.x() - reach),
                                  view.axis().timeAt(point.x() + reach + 1) + Nanoseconds{1}};
            const auto call = queryCallAtDepth(scene.trace, row.lane, row.depth, {range, view.scope.filter}, shown);
            if (call && (reach > 0 || call->function == shown))
                return {.lines = summarize(scene.definitions(), *call), .target = call->id};
        }
        return {};
    }

    std::optional<LaneId> laneAt(double y) const override
    {
        const std::optional<std::size_t> place = placeAt(y);
        return place ? m_stack.rows[*place].lane : LaneId{m_location};
    }

    std::optional<int> rowOf(const Call& call) const override
    {
        if (call.id.lane.location != m_location || call.id.lane.number >= m_stack.laneStarts.size()
            || call.end < view.scope.range.from || call.start >= view.scope.range.to)
            return std::nullopt;
        return static_cast<int>(m_stack.laneStarts[call.id.lane.number] + call.depth);
    }

private:
    void queryRowsInSight(const std::stop_token& stop)
    {
        const double room = view.size.height() - m_top;
        rowsInSight = std::max(static_cast<int>(room / (view.fitted ? 2 : scene.line() + 2)), 1);
        m_stack = queryCallStack(scene.trace,
                                 {m_location, view.scope, view.deviceWidth(), static_cast<std::uint64_t>(view.firstRow),
                                  static_cast<std::uint64_t>(rowsInSight)},
                                 stop);
        rows = static_cast<int>(std::min<std::uint64_t>(m_stack.laneStarts.back(), INT32_MAX));
        m_rowHeight = scene.line() + 2;
        if (view.fitted)
            m_rowHeight = std::clamp(std::floor(room / std::max(rows, 1)), 2.0, 2.0 * scene.line());

        m_frame.view.scope = view.scope;
        m_frame.view.size = view.size;
        m_frame.view.scale = view.scale;
        for (std::size_t i = 0; i < m_stack.rows.size(); ++i) {
            const double gap = m_rowHeight >= 6 ? 1 : 0;
            m_frame.bands.push_back({qRound(topOf(i) * view.scale), qRound((m_rowHeight - gap) * view.scale)});
            m_frame.pictures.push_back(std::move(m_stack.rows[i].picture));
        }
    }

    double topOf(std::size_t place) const { return m_top + static_cast<double>(place) * m_rowHeight; }

    std::optional<std::size_t> placeAt(double y) const
    {
        if (y < m_top || y >= topOf(m_stack.rows.size()))
            return std::nullopt;
        return static_cast<std::size_t>((y - m_top) / m_rowHeight);
    }

    LocationId m_location = LocationId::None;
    std::optional<TrafficStrip> m_strip;
    CallStack m_stack;
    TimelineFrame m_frame; ///< So that calls look as they do in the timeline.
    int m_top = 2;
    double m_rowHeight = 1;
};

} // namespace

std::vector<LocationId> locationsWithCalls(const Definitions& definitions, const Filter& filter)
{
    std::vector<LocationId> locations = matchingLocations(definitions, filter);
    std::erase_if(locations, [&](LocationId location) { return definitions[location].lanes == 0; });
    return locations;
}

std::optional<LocationId> stackLocation(const Definitions& definitions, const Filter& filter,
                                        const ChartOptions& options)
{
    const auto named = locationNamed(definitions, options.get("location"), locationsWithCalls(definitions));
    if (named && (filter.hasRank(definitions[*named].process) || !options.isOn("follow", true)))
        return named;
    const std::vector<LocationId> kept = locationsWithCalls(definitions, filter);
    return kept.empty() ? std::nullopt : std::optional(kept.front());
}

TimePicturePointer makeStackPicture(const Scene& scene, const TimeView& view, const ChartOptions& options,
                                    const std::stop_token& stop)
{
    return std::make_shared<StackPicture>(scene, view, options, stop);
}

} // namespace warpline
