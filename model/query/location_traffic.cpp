#include "model/query/location_traffic.h"

#include "model/index/lane.h"
#include "model/query/forwarding.h"
#include "model/query/instance_sieve.h"
#include "model/query/message_reader.h"

#include <set>

namespace warpline {
namespace {

using SideVisitor = std::function<void(Nanoseconds, MessageId)>;

void visitSendsOf(const Index& index, LocationId location, TimeRange range, const MessageFilter& filter,
                  const std::stop_token& stop, const SideVisitor& visit)
{
    const auto table = index.read(index[location].messages.rows);
    const auto rows = rowsIn(table.column(&MessageRow::sendTime), range);
    table.scan(rows.first, rows.second, [&](std::uint64_t number, const MessageRow& row) {
        if (number % pageSize == 0)
            throwIfStopped(stop);
        if (filter.keeps(location, row))
            visit(Nanoseconds(row.sendTime), {location, number});
    });
}

/// A message is stored with its sender, so this looks through the tables of the ranks that were heard from.
void visitReceivesOf(const Index& index, LocationId location, const Scope& scope, const MessageFilter& filter,
                     const std::stop_token& stop, const SideVisitor& visit)
{
    const auto arrivals = index.read(index[location].arrivals);
    const auto arrived = rowsIn(arrivals.column(&ArrivalRow::time), scope.range);
    std::set<ProcessId> peers;
    arrivals.scan(arrived.first, arrived.second,
                  [&](std::uint64_t, const ArrivalRow& row) { peers.insert(static_cast<ProcessId>(row.sender)); });
    for (const ProcessId peer : peers) {
        if (indexOf(peer) >= index.definitions().processes.size() || !scope.filter.hasRank(peer))
            continue;
        const auto senders = index.locationsOf(peer);
        for (std::size_t i = senders.first; i < senders.second; ++i) {
            const auto sender = static_cast<LocationId>(i);
            const auto table = index.read(index[sender].messages.rows);
            const ColumnReader& receivers = table.column(&MessageRow::receiverLocation1);
            CrossingRows spans(index, index[sender].messages, scope.range);
            spans.outside.push_back(spans.inside);
            for (const RowSpan& span : spans.outside) {
                for (std::uint64_t number = span.first; number < span.second; ++number) {
                    if (number % pageSize == 0)
                        throwIfStopped(stop);
                    if (receivers[number] != indexOf(location) + 1)
                        continue;
                    const MessageRow row = table[number];
                    if (scope.range.contains(Nanoseconds(row.receiveTime)) && filter.keeps(sender, row))
                        visit(Nanoseconds(row.receiveTime), {sender, number});
                }
            }
        }
    }
}

void addCollectiveSlices(const Trace& trace, LocationId location, const TimeSlices& slices, const Filter& filter,
                         const std::stop_token& stop, std::vector<TrafficSlice>& traffic)
{
    const Index& index = trace.index();
    const TimeRange range = slices.whole();
    const CallFilter calls(trace.definitions(), filter);
    const std::vector<bool> communicators = matchingCommunicators(trace.definitions(), filter);
    const Lane lane(index, {location, 0});
    const auto keeps = [&](const CollectiveRow& row) {
        return communicators[row.communicator] && calls.keepsInside(lane, row.call1, Nanoseconds(row.duration));
    };
    for (const auto stored : {index[location].collectives, index[location].adoptedCollectives}) {
        const auto table = index.read(stored);
        const std::uint64_t first = table.column(&CollectiveRow::end).lowerBound(storedTime(range.from));
        table.scan(first, table.size(), [&](std::uint64_t number, const CollectiveRow& row) {
            if (number % pageSize == 0)
                throwIfStopped(stop);
            const Nanoseconds start(row.end - row.duration);
            const Nanoseconds last = std::max(start, Nanoseconds(row.end) - Nanoseconds{1});
            if (start >= range.to || last < range.from)
                return;
            const std::size_t left = slices.at(start);
            const std::size_t right = slices.at(last);
            if ((left == right && traffic[left].collective != StringId::None) || !keeps(row))
                return;
            for (std::size_t x = left; x <= right; ++x) {
                traffic[x].collective = static_cast<StringId>(row.operation);
                traffic[x].collectiveCall
                    = row.call1 ? std::optional(CallId{{location, 0}, row.call1 - 1}) : std::nullopt;
            }
        });
    }
}

} // namespace

bool hasTraffic(const Trace& trace, LocationId location)
{
    if (trace.isRemote())
        return askServer(hasTraffic, trace, location);
    const LocationLayout& layout = trace.index()[location];
    return layout.messages.rows.size + layout.arrivals.size + layout.collectives.size + layout.adoptedCollectives.size
        > 0;
}

std::vector<TrafficSlice> queryLocationTraffic(const Trace& trace, LocationId location, const TimeSlices& slices,
                                               const Filter& filter, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryLocationTraffic, trace, location, slices, filter, stop);
    std::vector<TrafficSlice> traffic(slices.size());
    if (traffic.empty())
        return traffic;
    const Index& index = trace.index();
    const MessageFilter messages(trace, filter);
    if (messages.keepsAll()) {
        const auto sends = index.read(index[location].messages.rows);
        const auto arrivals = index.read(index[location].arrivals);
        for (std::size_t x = 0; x < traffic.size(); ++x) {
            const auto sent = rowsIn(sends.column(&MessageRow::sendTime), slices[x]);
            const auto arrived = rowsIn(arrivals.column(&ArrivalRow::time), slices[x]);
            traffic[x] = {sent.second - sent.first, arrived.second - arrived.first};
        }
    } else {
        visitSendsOf(index, location, slices.whole(), messages, stop,
                     [&](Nanoseconds time, MessageId) { ++traffic[slices.at(time)].sends; });
        visitReceivesOf(index, location, {slices.whole(), filter}, messages, stop,
                        [&](Nanoseconds time, MessageId) { ++traffic[slices.at(time)].receives; });
    }
    addCollectiveSlices(trace, location, slices, filter, stop, traffic);
    return traffic;
}

Instances queryMessagesAt(const Trace& trace, LocationId location, MessageSide side, const Scope& scope,
                          const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryMessagesAt, trace, location, side, scope, stop);
    const MessageFilter messages(trace, scope.filter);
    InstanceSieve found;
    InstanceSieve::Part& part = found.local();
    const auto add = [&](Nanoseconds time, MessageId id) { part.add({time, {}, id}); };
    if (side == MessageSide::Send)
        visitSendsOf(trace.index(), location, scope.range, messages, stop, add);
    else
        visitReceivesOf(trace.index(), location, scope, messages, stop, add);
    return found.finish().instances;
}

} // namespace warpline
