// How many locations are in each group, over time, stacked.
#include "model/export/table_writer.h"
#include "model/query/group_load.h"
#include "views/charts/chart.h"
#include "views/core/legend.h"
#include "views/core/text.h"
#include "views/time_charts/stack_picture.h"
#include "views/time_charts/time_panel.h"
#include "views/time_charts/value_axis.h"

#include <cmath>

namespace warpline {

namespace {

class LoadPicture : public TimePicture {
public:
    LoadPicture(const Scene& pictureScene, const TimeView& pictureView, const ChartOptions& options,
                const std::stop_token& stop)
        : TimePicture(pictureScene, pictureView)
        , m_slices(view.scope.range, view.deviceWidth())
        , m_groups(groupsInUse(scene.definitions()))
        , m_loads(queryGroupLoad(scene.trace, m_slices, view.scope.filter, m_groups, stop))
        , m_plot(0, std::floor(scene.line() / 2.0), view.size.width(), std::max(view.size.height() - scene.line(), 1))
        , m_locations(locationsWithCalls(scene.definitions(), view.scope.filter).size())
        , m_percent(options.get("scale") == "percent")
    {
        note = countText(m_locations, "location");
        double peak = 0;
        for (std::size_t x = 0; x < m_slices.size(); ++x) {
            double sum = 0;
            for (const std::vector<double>& load : m_loads)
                sum += load[x];
            peak = std::max(peak, sum);
        }
        if (peak == 0) {
            emptyReason = view.scope.filter == Filter{} ? "Nothing runs in this range"
                                                        : "Nothing that the filter keeps runs in this range";
            return;
        }
        const double steps = std::max(m_plot.height() / (1.5 * scene.line()), 2.0);
        m_axis = ValueAxis::around(0, peak * factor(), steps, !m_percent && peak > 0.5 ? 1 : 0);
        stack();
    }

    void paintPlot(QPainter& painter) const override
    {
        paintValueGrid(painter, scene, m_axis, m_plot);
        painter.setPen(Qt::NoPen);
        const double slice = m_plot.width() / static_cast<double>(m_slices.size());
        // Each group reaches down to the axis, and the next covers that, so no seam can show between them.
        for (std::size_t group = m_groups.size(); group-- > 0;) {
            const std::vector<double>& tops = m_tops[group];
            QPolygonF outline{m_plot.bottomLeft()};
            for (std::size_t x = 0; x < tops.size(); ++x) {
                if (x == 0 || tops[x] != tops[x - 1])
                    outline << QPointF(static_cast<double>(x) * slice, outline.back().y())
                            << QPointF(static_cast<double>(x) * slice, tops[x]);
            }
            outline << QPointF(m_plot.right(), tops.back()) << m_plot.bottomRight();
            painter.setBrush(scene.color(m_groups[group]));
            if (std::ranges::max(m_loads[group]) > 0)
                painter.drawPolygon(outline);
        }
    }

    void paintLabels(QPainter& painter) const override
    {
        paintValueLabels(painter, scene, m_axis, m_plot, view.gutter, m_percent ? "%" : "");
        const double line = scene.line();
        if (view.gutter >= 9 * line)
            drawElided(painter, QRectF(line / 2 - view.gutter, 0, view.gutter - 4 * line, view.size.height()),
                       "Locations");
    }

    TimeHit hitAt(QPointF point) const override
    {
        if (point.x() < 0)
            return {};
        const std::size_t x = m_slices.at(view.axis().timeAt(point.x() + 0.5 / view.scale));
        TimeHit hit{.lines = {"Locations, on average, in " + sliceText(m_slices[x])}};
        for (std::size_t i = m_groups.size(); i-- > 0;) {
            if (m_loads[i][x] == 0)
                continue;
            const QString name = displayText(scene.definitions()[m_groups[i]].name);
            hit.lines << name + ": " + QString::number(m_loads[i][x], 'g', 5)
                    + QString(" (%1%)").arg(100 * m_loads[i][x] / static_cast<double>(m_locations), 0, 'g', 3);
            if (point.y() + 0.5 < m_tops[i][x])
                continue;
            hit.listTitle = name + " in " + sliceText(m_slices[x]);
            hit.list = [group = m_groups[i], scope = Scope{m_slices[x], view.scope.filter}](
                           const Trace& trace, const std::stop_token& stop) {
                return queryCallsInGroup(trace, group, scope, stop);
            };
        }
        if (hit.lines.size() == 1)
            hit.lines << "None";
        return hit;
    }

private:
    double factor() const { return m_percent ? 100 / static_cast<double>(m_locations) : 1; }

    /// In whole device pixels. A group that is there at all gets one, which the largest gives up.
    void stack()
    {
        const double pixels = m_plot.height() * view.scale * factor() / m_axis.high;
        m_tops.assign(m_groups.size(), std::vector<double>(m_slices.size()));
        std::vector<int> heights(m_groups.size());
        for (std::size_t x = 0; x < m_slices.size(); ++x) {
            double sum = 0;
            int lent = 0;
            for (std::size_t i = 0; i < heights.size(); ++i) {
                const int below = qRound(sum * pixels);
                sum += m_loads[i][x];
                heights[i] = qRound(sum * pixels) - below;
                if (heights[i] == 0 && m_loads[i][x] > 0)
                    lent += heights[i] = 1;
            }
            int& largest = *std::ranges::max_element(heights);
            largest -= std::clamp(largest - 1, 0, lent);
            double top = m_plot.bottom();
            for (std::size_t i = 0; i < heights.size(); ++i)
                m_tops[i][x] = top -= heights[i] / view.scale;
        }
    }

    TimeSlices m_slices;
    std::vector<Group> m_groups;
    std::vector<std::vector<double>> m_loads;
    std::vector<std::vector<double>> m_tops;
    QRectF m_plot;
    std::size_t m_locations;
    bool m_percent;
    ValueAxis m_axis;
};

TimePicturePointer makeLoadPicture(const Scene& scene, const TimeView& view, const ChartOptions& options,
                                   const std::stop_token& stop)
{
    return std::make_shared<LoadPicture>(scene, view, options, stop);
}

class LoadPanel : public TimePanel {
public:
    explicit LoadPanel(ViewState& state)
        : TimePanel(state, makeLoadPicture)
    {
    }

protected:
    std::vector<Group> legendGroups() const override { return groupsInUse(state().definitions()); }
};

Figure loadFigure(const Scene& scene, const Scope& scope, const ChartOptions& options, const std::stop_token& stop)
{
    Figure figure = timeFigure(makeLoadPicture, scene, scope, options, stop, 14 * scene.line());
    const std::vector<Group> groups = groupsInUse(scene.definitions());
    const auto loads = queryGroupLoad(scene.trace, {scope.range, 1}, scope.filter, groups, stop);
    for (std::size_t i = 0; i < groups.size(); ++i) {
        if (!loads[i].empty() && loads[i].front() > 0)
            figure.legend.push_back(groups[i]);
    }
    return figure;
}

void writeLoadTable(std::ostream& out, const Trace& trace, const Scope& scope, const ChartOptions&,
                    const std::stop_token& stop)
{
    const TimeSlices slices(scope.range, 1000);
    const std::vector<Group> groups = groupsInUse(trace.definitions());
    const auto loads = queryGroupLoad(trace, slices, scope.filter, groups, stop);
    writeTable(out, TableFormat::Csv, {"from_ns", "to_ns", "group", "locations"}, [&](const RowSink& sink) {
        for (std::size_t x = 0; x < slices.size(); ++x) {
            for (std::size_t i = 0; i < groups.size(); ++i)
                sink({slices[x].from.count(), slices[x].to.count(), trace.definitions()[groups[i]].name, loads[i][x]});
        }
    });
}

std::vector<OptionSpec> loadOptions(const Definitions&)
{
    return {
        {.key = "scale", .title = "Scale", .choices = {{"count", "Locations"}, {"percent", "Per Cent of Locations"}}}};
}

} // namespace

Chart summaryTimelineChart()
{
    return {.name = "summary-timeline",
            .title = "Summary Timeline",
            .placement = Placement::UnderCentre,
            .opensWith = opensOnRequest,
            .createPanel = [](ViewState& state) -> Panel* { return new LoadPanel(state); },
            .makeFigure = loadFigure,
            .options = loadOptions,
            .writeTable = writeLoadTable};
}

} // namespace warpline
