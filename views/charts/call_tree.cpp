// The call tree: top-down, bottom-up and as a flame graph, with GPU work under the path that launched it.
#include "model/export/table_writer.h"
#include "model/report/cells.h"
#include "views/call_tree/call_tree_panel.h"
#include "views/charts/chart.h"
#include "views/core/text.h"

#include <algorithm>

namespace warpline {

namespace {

constexpr int mostTreeFigureRows = 100;

Figure callTreeFigure(const Scene& scene, const Scope& scope, const ChartOptions& options, const std::stop_token& stop)
{
    const auto picture = std::make_shared<const TreePicture>(makeTreePicture(scene.trace, scope, options, stop));
    std::set<Group> groups;
    for (const TreeRow& row : picture->rows.rows)
        groups.insert(scene.definitions()[row.step.function].shownGroup());
    for (const std::vector<FlameBox>& row : picture->flame.rows) {
        for (const FlameBox& box : row) {
            if (box.node != 0)
                groups.insert(scene.definitions()[(*picture->tree)[box.node].step.function].shownGroup());
        }
    }
    const int rows = std::clamp<int>(picture->rowCount(), 3, mostTreeFigureRows);
    return {.height
            = picture->isFlame() ? rows * FlameLayout::rowHeight(scene) : (rows + 1) * TreeLayout::rowHeight(scene),
            .legend = {groups.begin(), groups.end()},
            .paint = [scene, picture](QPainter& painter, const QRect& area) -> QString {
                picture->paint(painter, scene, area);
                const int shown = picture->visibleRows(scene, area);
                QString note = (picture->rows.view == TreeView::BottomUp ? "bottom-up · " : "") + picture->note;
                if (static_cast<std::size_t>(shown) < picture->rowCount())
                    note += QString(" · first %1 of ").arg(shown) + countText(picture->rowCount(), "row");
                return note;
            }};
}

/// Every path; but bottom-up the rows that are open, since all chains of callers are far too many.
void writeCallTreeTable(std::ostream& out, const Trace& trace, const Scope& scope, const ChartOptions& options,
                        const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    const CallTree tree = queryCallTree(trace, scope, PathKind::Launch, stop);
    const auto produce = [&](const RowSink& sink) {
        const auto add = [&](std::string_view path, PathStep last, const PathFigures& figures, bool hasInclusive) {
            const bool onHost = figures.kept && !last.onGpu;
            sink({path, figures.kept ? toCell(figures.calls) : Cell(),
                  onHost && hasInclusive ? toCell(figures.inclusive) : Cell(),
                  onHost ? toCell(figures.exclusive) : Cell(), toCell(figures.gpu)});
        };
        if (treeViewOf(options) != TreeView::BottomUp) {
            const auto addNode
                = [&](std::string_view path, const PathNode& node) { add(path, node.step, node.figures, true); };
            visitNamedPaths(definitions, tree, addNode, stop);
            return;
        }
        const TreeRows rows = makeTreeRows(definitions, tree, scope.filter, options, stop);
        for (int row = 0; row < std::ssize(rows.rows); ++row) {
            const CallPath path = rows.pathOf(row);
            add(joinedPathNames(definitions, path), path.back(), rows.rows[row].figures, rows.hasInclusive);
        }
    };
    writeTable(out, TableFormat::Csv, {"path", "calls", "inclusive_ns", "exclusive_ns", "gpu_ns"}, produce);
}

std::vector<OptionSpec> callTreeOptions(const Definitions&)
{
    return {treeViewOption(),
            treeSortOption(),
            {"reverse", "Reverse Order", OptionKind::SwitchOff},
            flameTimeOption(),
            {"expand-all", "Expand All", OptionKind::Text, {{"off"}, {"on"}}},
            {"focus", "Focus", OptionKind::Text},
            {"open", "Open Rows", OptionKind::Text},
            {"closed", "Closed Rows", OptionKind::Text}};
}

} // namespace

Chart callTreeChart()
{
    return {.name = "call-tree",
            .title = "Call Tree",
            .placement = Placement::Bottom,
            .report = "call-tree",
            .opensWith = opensOnRequest,
            .createPanel = [](ViewState& state) -> Panel* { return new CallTreePanel(state); },
            .makeFigure = callTreeFigure,
            .options = callTreeOptions,
            .writeTable = writeCallTreeTable};
}

} // namespace warpline
