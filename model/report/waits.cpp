// One row per wait pattern and rank, and one per rank that was waited for.
#include "model/analysis/waits.h"
#include "model/report/cells.h"

namespace warpline {
namespace {

void produceWaits(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    for (const WaitStatistics& row : queryWaits(trace, scope, stop))
        sink({waitPatternName(row.pattern), toCell(row.rank), row.count, toCell(row.total)});
}

void produceBlame(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    for (const Blame& row : queryBlame(trace, scope, stop))
        sink({toCell(row.rank), toCell(row.caused), row.count});
}

} // namespace

Report waitsReport()
{
    return {"waits", "Wait states", {"pattern", "rank", "count", "wait_ns"}, produceWaits};
}

Report blameReport()
{
    return {"blame", "Ranks waited for", {"rank", "caused_ns", "count"}, produceBlame};
}

} // namespace warpline
