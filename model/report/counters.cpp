// One row per counter and the location that recorded it.
#include "model/query/counters.h"
#include "model/report/cells.h"

namespace warpline {
namespace {

void produceCounters(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    for (const CounterStatistics& row : queryCounters(trace, scope, stop)) {
        const Counter& counter = definitions[row.counter];
        sink({counter.name, definitions.fullName(row.location), counter.unit, row.samples, row.min, row.mean, row.max});
    }
}

} // namespace

Report countersReport()
{
    return {"counters", "Counters", {"counter", "location", "unit", "samples", "min", "mean", "max"}, produceCounters};
}

} // namespace warpline
