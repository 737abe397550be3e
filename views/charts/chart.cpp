#include "views/charts/chart.h"

namespace warpline {

Chart overviewChart();
Chart timelineChart();
Chart callStackChart();
Chart summaryTimelineChart();
Chart countersChart();
Chart radarChart();
Chart functionsChart();
Chart processesChart();
Chart kernelsChart();
Chart transfersChart();
Chart messagesChart();
Chart matrixChart();
Chart callTreeChart();
Chart ioChart();
Chart efficiencyChart();
Chart waitsChart();
Chart gpuChart();
Chart criticalPathChart();

FigureMaker Chart::figureWith(const ChartOptions& chosen) const
{
    return [make = makeFigure, chosen](const Scene& scene, const Scope& scope, const std::stop_token& stop) {
        return make(scene, scope, chosen, stop);
    };
}

std::span<const Chart> allCharts()
{
    static const std::array charts{
        overviewChart(), timelineChart(),     callStackChart(),  summaryTimelineChart(),
        countersChart(), radarChart(),        functionsChart(),  processesChart(),
        kernelsChart(),  transfersChart(),    messagesChart(),   matrixChart(),
        callTreeChart(), ioChart(),           efficiencyChart(), waitsChart(),
        gpuChart(),      criticalPathChart(),
    };
    return charts;
}

const Chart& findChart(std::string_view name)
{
    std::string names;
    for (const Chart& chart : allCharts()) {
        if (chart.name == name)
            return chart;
        names += (names.empty() ? "" : ", ") + std::string(chart.name);
    }
    throw Error("There is no chart '" + std::string(name) + "'. Choose one of: " + names + ".");
}

} // namespace warpline
