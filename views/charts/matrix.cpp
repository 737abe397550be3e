// The communication matrix: sender by receiver.
#include "model/export/table_writer.h"
#include "model/report/cells.h"
#include "views/charts/chart.h"
#include "views/charts/option_rules.h"
#include "views/matrix/matrix_panel.h"

#include <algorithm>

namespace warpline {

namespace {

Figure matrixFigure(const Scene& scene, const Scope& scope, const ChartOptions& options, const std::stop_token& stop)
{
    const int rows = MatrixAxis(scene.definitions(), scope.filter, options, "senders", SIZE_MAX / 2).size();
    return {.height = std::clamp(3 * rows + 3, 18, 56) * scene.line(),
            // The bins follow the size.
            .paint = [scene, scope, options, stop](QPainter& painter, const QRect& area) -> QString {
                const MatrixData data = makeMatrixData(scene, scope, options, matrixBinsFor(scene, area), stop);
                MatrixLayout(scene, data, area).paint(painter);
                // A picture has no tabs to name the value.
                return matrixValueOption().choices[indexOf(data.value)].label.toLower() + " · " + data.note;
            }};
}

/// A row for each pair with messages, never binned. It takes some senders at a time, to bound the memory.
void writeMatrixTable(std::ostream& out, const Trace& trace, const Scope& scope, const ChartOptions& options,
                      const std::stop_token& stop)
{
    constexpr std::uint32_t sendersAtOnce = 64;
    const Definitions& definitions = trace.definitions();
    const MatrixAxis senders(definitions, scope.filter, options, "senders", SIZE_MAX / 2);
    const MatrixAxis receivers(definitions, scope.filter, options, "receivers", SIZE_MAX / 2);
    const auto produce = [&](const RowSink& sink) {
        for (std::uint32_t first = 0; first < senders.bins().count; first += sendersAtOnce) {
            RankBins some{senders.bins().bins, std::min(sendersAtOnce, senders.bins().count - first)};
            for (std::uint32_t& bin : some.bins)
                bin = bin >= first && bin - first < some.count ? bin - first : RankBins::outside;
            const std::vector<Traffic> cells = queryTraffic(trace, scope, some, receivers.bins(), stop);
            for (int i = 0; i < std::ssize(cells); ++i) {
                if (cells[i].count == 0)
                    continue;
                const std::optional<double> rate = trafficValue(cells[i], MatrixValue::Rate);
                sink({senders.members(definitions, first + i / receivers.size()),
                      receivers.members(definitions, i % receivers.size()), cells[i].count, cells[i].bytes,
                      cells[i].timed, toCell(cells[i].time), rate ? Cell(*rate) : Cell()});
            }
        }
    };
    writeTable(out, TableFormat::Csv, {"sender", "receiver", "count", "bytes", "timed", "total_ns", "bytes_per_s"},
               produce);
}

std::vector<OptionSpec> matrixOptions(const Definitions&)
{
    return {matrixValueOption(),
            {"scale", "Scale", OptionKind::Choice, {{"linear", "Linear"}, {"log", "Logarithmic"}}},
            {"by", "Rows and Columns", OptionKind::Choice, {{"rank", "Ranks"}, {"node", "Nodes"}}},
            {"senders", "Senders", OptionKind::Text, {}, {}, rankSpanRule},
            {"receivers", "Receivers", OptionKind::Text, {}, {}, rankSpanRule}};
}

} // namespace

Chart matrixChart()
{
    return {.name = "matrix",
            .title = "Communication Matrix",
            .placement = Placement::Right,
            .report = "messages",
            .opensWith = opensOnRequest,
            .createPanel = [](ViewState& state) -> Panel* { return new MatrixPanel(state); },
            .makeFigure = matrixFigure,
            .options = matrixOptions,
            .writeTable = writeMatrixTable};
}

} // namespace warpline
