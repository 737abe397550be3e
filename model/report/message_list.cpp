// One row per matched message, in order of sending.
#include "model/query/messages.h"
#include "model/report/cells.h"

namespace warpline {
namespace {

void produceMessageList(const Trace& trace, const Scope& scope, const RowSink& sink, const std::stop_token& stop)
{
    const auto addRow = [&](const Message& message) {
        sink({toCell(message.sender), toCell(message.receiver), toCell(message.tag),
              toCell(trace.definitions(), message.communicator), message.bytes, toCell(message.sendTime),
              toCell(message.receiveTime)});
    };
    visitMessages(trace, scope, addRow, stop);
}

} // namespace

Report messageListReport()
{
    return {"message-list",
            "Message list",
            {"sender", "receiver", "tag", "communicator", "bytes", "send_ns", "receive_ns"},
            produceMessageList};
}

} // namespace warpline
