// One row per file and operation.
#include "model/query/io.h"
#include "model/report/cells.h"

namespace warpline {
namespace {

void produceIo(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    for (const IoStatistics& row : queryIo(trace, scope, stop))
        sink({toCell(definitions, row.file), toCell(definitions, row.operation), row.count, row.bytes,
              toCell(row.total)});
}

} // namespace

Report ioReport()
{
    return {"io", "File I/O", {"file", "operation", "count", "bytes", "total_ns"}, produceIo};
}

} // namespace warpline
