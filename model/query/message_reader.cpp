#include "model/query/message_reader.h"

#include "model/index/lane.h"
#include "model/query/operation_reader.h"

namespace warpline {

Message storedMessage(const Definitions& definitions, MessageId id, const MessageRow& row)
{
    const auto sendCall = storedCall(indexOf(id.sender), row.sendCall1);
    const auto receiveCall = storedCall(row.receiverLocation1 - 1, row.receiveCall1);
    return {id,
            definitions[id.sender].process,
            static_cast<ProcessId>(row.receiver),
            static_cast<LocationId>(row.receiverLocation1 - 1),
            static_cast<CommunicatorId>(row.communicator),
            static_cast<std::uint32_t>(row.tag),
            row.bytes,
            Nanoseconds(row.sendTime),
            Nanoseconds(row.receiveTime),
            sendCall,
            row.sendDoneLocation1 ? storedCall(row.sendDoneLocation1 - 1, row.sendDoneCall1) : sendCall,
            row.postLocation1 ? storedCall(row.postLocation1 - 1, row.postCall1) : receiveCall,
            receiveCall};
}

CrossingRows::CrossingRows(const Index& index, const MessageStore& store, TimeRange range)
    : inside(rowsIn(index.read(store.rows).column(&MessageRow::sendTime), range))
{
    if (store.rows.size == 0 || storedTime(range.to) <= storedTime(range.from))
        return;
    const MinTreeReader latest = index.read(store.latest);
    const std::uint64_t endsLate = timeLimit - storedTime(range.from) + 1;
    for (auto block = latest.firstBelow(endsLate, 0); block && *block * blockSize < inside.first;
         block = latest.firstBelow(endsLate, *block + 1))
        outside.emplace_back(*block * blockSize, std::min((*block + 1) * blockSize, inside.first));
    const MinTreeReader earliest = index.read(store.earliest);
    for (auto block = earliest.firstBelow(storedTime(range.to), inside.second / blockSize); block;
         block = earliest.firstBelow(storedTime(range.to), *block + 1))
        outside.emplace_back(std::max(*block * blockSize, inside.second),
                             std::min((*block + 1) * blockSize, store.rows.size));
}

MessageFilter::MessageFilter(const Trace& trace, const Filter& filter)
    : m_index(trace.index())
    , m_filter(filter)
    , m_calls(trace.definitions(), filter)
    , m_communicators(matchingCommunicators(trace.definitions(), filter))
    , m_keepsAll(filter.ranks.empty() && !filter.narrowsFunctions() && filter.messages == MessageCriteria{})
{
}

bool MessageFilter::keeps(LocationId sender, const MessageRow& row) const
{
    if (m_keepsAll)
        return true;
    if (!m_filter.hasRank(static_cast<ProcessId>(row.receiver)) || !meetsCriteria(row))
        return false;
    if (row.sendCall1 == 0 && row.receiveCall1 == 0)
        return m_calls.keepsNameless();
    return m_calls.keepsAllFunctions() || keepsCall(indexOf(sender), row.sendCall1)
        || keepsCall(row.receiverLocation1 - 1, row.receiveCall1);
}

bool MessageFilter::meetsCriteria(const MessageRow& row) const
{
    const MessageCriteria& criteria = m_filter.messages;
    const Nanoseconds time = Nanoseconds(row.receiveTime) - Nanoseconds(row.sendTime);
    return criteria.bytes.contains(row.bytes)
        && (!criteria.time.isSet() || (row.receiverLocation1 != 0 && criteria.time.contains(time)))
        && (criteria.communicators.empty() || m_communicators[row.communicator])
        && (criteria.tags.empty() || std::ranges::binary_search(criteria.tags, static_cast<std::uint32_t>(row.tag)));
}

bool MessageFilter::keepsCall(std::uint64_t location, std::uint64_t call1) const
{
    return call1 != 0 && m_calls.keeps(Lane(m_index, {static_cast<LocationId>(location), 0}).functionAfter(call1 - 1));
}

} // namespace warpline
