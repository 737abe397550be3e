// One row per POP efficiency.
#include "model/analysis/efficiency.h"
#include "model/report/report.h"

namespace warpline {
namespace {

void produceEfficiencies(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    for (const Efficiency& row : queryEfficiencies(trace, scope, stop))
        sink({row.metric, row.value});
}

} // namespace

Report efficiencyReport()
{
    return {"efficiency", "Efficiencies", {"metric", "value"}, produceEfficiencies};
}

} // namespace warpline
