// The master timeline as a chart. In a picture, all of its rows are fitted in.
#include "model/query/functions.h"
#include "views/charts/chart.h"
#include "views/core/ruler.h"
#include "views/time_charts/time_picture.h"
#include "views/timeline/frame_painter.h"
#include "views/timeline/row_labels.h"
#include "views/timeline/timeline_panel.h"

#include <QPainter>

#include <set>

namespace warpline {

namespace {

constexpr double tallestUsualPlot = 1400;

QString paintWholeTimeline(QPainter& painter, const Scene& scene, TimelineView view, const QRect& area,
                           const std::stop_token& stop)
{
    if (view.layout->rows().empty()) {
        paintEmptyReason(painter, scene, area, view.layout->emptyReason());
        return {};
    }
    const FigurePlot plot(painter, scene, area);
    view.size = plot.rect.size();
    view.scale = plot.scale;
    view.sizeRows(scene.line(), true, 4.0 * scene.line());
    const TimelineFrame frame = queryFrame(scene.trace, view, stop);

    paintRuler(painter, scene, plot.axis(view.scope.range), area.top());
    paintMessageDensity(painter, scene, frame, plot.rect.left(), plot.rect.top());
    painter.save();
    painter.translate(plot.rect.topLeft());
    paintFrame(painter, scene, frame);
    paintRowLabels(painter, scene, view, plot.gutter);
    painter.restore();
    paintEmptyReason(painter, scene, plot.rect, frame.emptyReason());
    return frame.note();
}

Figure timelineFigure(const Scene& scene, const Scope& scope, const ChartOptions& options, const std::stop_token& stop)
{
    RowOptions rows = readRowOptions(options);
    rows.fit = true;
    const RowFacts facts = queryRowFacts(scene.trace, scope, rows, {}, stop);
    const TimelineLayers layers = readLayers(options, facts.counters);
    const TimelineView view{.scope = scope,
                            .layout = std::make_shared<RowLayout>(scene.definitions(), scope.filter, rows, facts),
                            .layers = layers,
                            .analyses = queryTimelineAnalyses(scene.trace, layers, stop)};
    std::set<Group> groups;
    for (const FunctionStatistics& entry : queryFunctions(scene.trace, scope, stop))
        groups.insert(scene.definitions()[entry.function].shownGroup());
    groups.erase(Group::Idle);
    const double plotHeight
        = std::clamp(view.layout->height() * scene.line() * 1.6, 4.0 * scene.line(), tallestUsualPlot);
    return {.height = rulerHeight(scene) + qRound(plotHeight),
            .legend = {groups.begin(), groups.end()},
            .paint = [scene, view, stop](QPainter& painter, const QRect& area) {
                return paintWholeTimeline(painter, scene, view, area, stop);
            }};
}

} // namespace

Chart timelineChart()
{
    return {.name = "timeline",
            .title = "Timeline",
            .placement = Placement::Centre,
            .createPanel = [](ViewState& state) -> Panel* { return new TimelinePanel(state); },
            .makeFigure = timelineFigure,
            .options = timelineOptionSpecs};
}

} // namespace warpline
