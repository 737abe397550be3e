// One row per line of the source that a sample fell on.
#include "model/query/sampled_lines.h"
#include "model/report/cells.h"

namespace warpline {
namespace {

void produceSampledLines(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    for (const SampledLine& line : querySampledLines(trace, scope, stop))
        sink({definitions[line.function].name, toCell(definitions, line.place), line.samples});
}

} // namespace

Report sampledLinesReport()
{
    return {"sampled-lines", "Sampled lines", {"name", "source", "samples"}, produceSampledLines};
}

} // namespace warpline
