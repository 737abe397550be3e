#include "model/query/messages.h"

#include "model/index/storage/merge.h"
#include "model/query/forwarding.h"
#include "model/query/message_reader.h"
#include "model/query/query_progress.h"

#include <tbb/parallel_for.h>

#include <map>

namespace warpline {

Message queryMessage(const Trace& trace, MessageId id)
{
    if (trace.isRemote())
        return askServer(queryMessage, trace, id);
    const auto rows = trace.index().read(trace.index()[id.sender].messages.rows);
    if (id.row >= rows.size())
        throw Error("The trace has no such message");
    return storedMessage(trace.definitions(), id, rows[id.row]);
}

std::vector<PairStatistics> queryMessagePairs(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    if (trace.peers())
        return joined(askShards(queryMessagePairs, trace, scope, stop));
    const Index& index = trace.index();
    const MessageFilter filter(trace, scope.filter);
    std::vector<std::map<std::uint64_t, PairStatistics>> senders(trace.definitions().processes.size());
    const QueryProgress progress(stop, senders.size());
    tbb::parallel_for(std::size_t{0}, senders.size(), [&](std::size_t rank) {
        progress.advance();
        if (!scope.filter.hasRank(static_cast<ProcessId>(rank)) || !trace.owns(static_cast<ProcessId>(rank)))
            return;
        const auto locations = index.locationsOf(static_cast<ProcessId>(rank));
        for (std::size_t i = locations.first; i < locations.second; ++i) {
            const auto location = static_cast<LocationId>(i);
            const auto rows = index.read(index[location].messages.rows);
            const auto [first, last] = rowsIn(rows.column(&MessageRow::sendTime), scope.range);
            rows.scan(first, last, [&](std::uint64_t number, const MessageRow& row) {
                if (number % pageSize == 0)
                    throwIfStopped(stop);
                if (!filter.keepsAll() && !filter.keeps(location, row))
                    return;
                PairStatistics& pair = senders[rank][row.receiver];
                pair = {static_cast<ProcessId>(rank), static_cast<ProcessId>(row.receiver), pair.count + 1,
                        pair.bytes + row.bytes, pair.unmatched + (row.receiverLocation1 == 0)};
            });
        }
    });
    std::vector<PairStatistics> pairs;
    for (const auto& receivers : senders) {
        for (const auto& [receiver, pair] : receivers)
            pairs.push_back(pair);
    }
    return pairs;
}

void visitMessages(const Trace& trace, const Scope& scope, const std::function<void(const Message&)>& visit,
                   const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(visitMessages, trace, scope, visit, stop);
    const Index& index = trace.index();
    const MessageFilter filter(trace, scope.filter);
    const auto senders = matchingLocations(trace.definitions(), scope.filter);
    std::vector<TableSlice<MessageRow>> slices;
    std::uint64_t rows = 0;
    for (const LocationId sender : senders) {
        const Table<MessageRow> table = index[sender].messages.rows;
        const auto [first, last] = rowsIn(index.read(table).column(&MessageRow::sendTime), scope.range);
        slices.push_back({table, first, last});
        rows += last - first;
    }
    const QueryProgress progress(stop, rows);
    mergeTables(index.sections(), slices, &MessageRow::sendTime,
                [&](std::size_t slice, std::uint64_t number, const MessageRow& row) {
                    progress.advance();
                    if (row.receiverLocation1 != 0 && filter.keeps(senders[slice], row))
                        visit(storedMessage(trace.definitions(), {senders[slice], number}, row));
                });
}

} // namespace warpline
