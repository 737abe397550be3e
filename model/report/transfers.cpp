// One row per direction of GPU copies.
#include "model/query/transfer_classes.h"
#include "model/report/cells.h"

namespace warpline {
namespace {

void produceTransfers(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    for (const TransferClassStatistics& row : queryTransferClasses(trace, scope, {}, stop)) {
        const double seconds = std::chrono::duration<double>(row.sizedTotal).count();
        const Cell rate = seconds > 0 ? Cell(static_cast<double>(row.bytes) / seconds) : Cell();
        sink({directionName(row.key.direction), row.count, row.sized > 0 ? Cell(row.bytes) : Cell(), toCell(row.total),
              rate});
    }
}

} // namespace

Report transfersReport()
{
    return {"transfers", "GPU transfers", {"direction", "count", "bytes", "total_ns", "bytes_per_s"}, produceTransfers};
}

} // namespace warpline
