// The process summary: a profile for each process, with similar ones clustered.
#include "model/export/table_writer.h"
#include "views/charts/chart.h"
#include "views/profiles/processes_panel.h"

#include <algorithm>

namespace warpline {

namespace {

constexpr std::size_t mostProfileFigureRows = 256;

Figure processesFigure(const Scene& scene, const Scope& scope, const ChartOptions& options, const std::stop_token& stop)
{
    const auto bars = std::make_shared<const ProfileBars>(makeProfileBars(scene.trace, scope, options, stop));
    const std::size_t rows = std::clamp<std::size_t>(bars->clusters.size(), 2, mostProfileFigureRows);
    return {.height = ProfileLayout::heightFor(scene, rows),
            .legend = bars->groups,
            .paint = [scene, bars](QPainter& painter, const QRect& area) -> QString {
                const ProfileLayout layout(scene, *bars, area, 0);
                layout.paint(painter);
                if (static_cast<std::size_t>(layout.visibleRows()) >= bars->clusters.size())
                    return bars->note;
                return bars->note + QString(" · first %1").arg(layout.visibleRows());
            }};
}

void writeProcessesTable(std::ostream& out, const Trace& trace, const Scope& scope, const ChartOptions& options,
                         const std::stop_token& stop)
{
    constexpr std::array<std::string_view, processPartCount> parts{"main thread", "other threads", "gpu"};
    const Definitions& definitions = trace.definitions();
    const ProfileBars bars = makeProfileBars(trace, scope, options, stop);
    writeTable(out, TableFormat::Csv, {"ranks", "processes", "part", "group", "name", "mean_ns", "min_ns", "max_ns"},
               [&](const RowSink& sink) {
                   for (const ProcessCluster& cluster : bars.clusters) {
                       const std::string ranks = formatRanks(cluster.ranks);
                       for (std::size_t i = 0; i < bars.segments.size(); ++i) {
                           const auto [part, group, function] = bars.segments[i];
                           sink({ranks, std::uint64_t{cluster.ranks.size()}, parts[indexOf(part)],
                                 definitions[group].name,
                                 function == FunctionId::None ? Cell() : Cell(definitions[function].name),
                                 cluster.mean[i], cluster.least[i], cluster.most[i]});
                       }
                   }
               });
}

std::vector<OptionSpec> processesOptions(const Definitions&)
{
    return {profileSplitOption(), profileClustersOption()};
}

} // namespace

Chart processesChart()
{
    return {.name = "processes",
            .title = "Processes",
            .placement = Placement::Bottom,
            .opensWith = opensOnRequest,
            .createPanel = [](ViewState& state) -> Panel* { return new ProcessesPanel(state); },
            .makeFigure = processesFigure,
            .options = processesOptions,
            .writeTable = writeProcessesTable};
}

} // namespace warpline
