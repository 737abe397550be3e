// One row per path on a location's stack, each followed by those below it.
#include "model/query/call_tree.h"
#include "model/report/cells.h"

namespace warpline {
namespace {

void produceCallTree(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    const auto addRow = [&](std::string_view path, const PathNode& node) {
        if (node.figures.kept)
            sink({path, node.figures.calls, toCell(node.figures.inclusive), toCell(node.figures.exclusive),
                  trace.definitions()[node.step.function].name});
    };
    visitNamedPaths(trace.definitions(), queryCallTree(trace, scope, PathKind::Stack, stop), addRow, stop);
}

} // namespace

Report callTreeReport()
{
    return {"call-tree", "Call tree", {"path", "calls", "inclusive_ns", "exclusive_ns", "name"}, produceCallTree};
}

} // namespace warpline
