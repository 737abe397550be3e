// One row per pair of ranks that sent messages.
#include "model/query/messages.h"
#include "model/report/cells.h"

namespace warpline {
namespace {

void produceMessages(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    for (const PairStatistics& row : queryMessagePairs(trace, scope, stop))
        sink({toCell(row.sender), toCell(row.receiver), row.count, row.bytes, row.unmatched});
}

} // namespace

Report messagesReport()
{
    return {"messages",
            "Messages by pair of ranks",
            {"sender", "receiver", "count", "bytes", "unmatched"},
            produceMessages};
}

} // namespace warpline
