// One row per collective operation and communicator.
#include "model/query/collectives.h"
#include "model/report/cells.h"

namespace warpline {
namespace {

void produceCollectives(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    for (const CollectiveStatistics& row : queryCollectives(trace, scope, stop))
        sink({toCell(definitions, row.operation), toCell(definitions, row.communicator), row.count, row.bytes,
              toCell(row.total)});
}

} // namespace

Report collectivesReport()
{
    return {
        "collectives", "Collectives", {"operation", "communicator", "count", "bytes", "total_ns"}, produceCollectives};
}

} // namespace warpline
