#include "model/query/traffic.h"

#include "model/query/forwarding.h"
#include "model/query/instance_sieve.h"
#include "model/query/message_reader.h"
#include "model/query/query_progress.h"

#include <tbb/parallel_for_each.h>

#include <mutex>

namespace warpline {
namespace {

/// The messages that some bins of senders send to any bin of receivers.
class TrafficScanner {
public:
    struct Sender {
        LocationId location;
        std::uint32_t bin;
        RowSpan rows;
    };

    /// `onlyBin` narrows the senders.
    TrafficScanner(const Trace& trace, const Scope& scope, const RankBins& senderBins, const RankBins& receivers,
                   std::optional<std::size_t> onlyBin, const std::stop_token& stop)
        : m_index(trace.index())
        , m_filter(trace, scope.filter)
        , m_receivers(receivers)
        , m_progress(stop, 0)
    {
        std::uint64_t total = 0;
        for (const LocationId location : locationsInShare(trace, scope.filter)) {
            const std::uint32_t bin = senderBins.binOf(trace.definitions()[location].process);
            if (bin == RankBins::outside || bin != onlyBin.value_or(bin))
                continue;
            const auto table = m_index.read(m_index[location].messages.rows);
            const RowSpan rows = rowsIn(table.column(&MessageRow::sendTime), scope.range);
            if (rows.first < rows.second)
                senders.push_back({location, bin, rows});
            total += rows.second - rows.first;
        }
        m_progress = QueryProgress(stop, total);
    }

    /// Calls visit(id, row, bin of the receiver).
    template <class Visit>
    void scan(const Sender& sender, Visit&& visit) const
    {
        constexpr std::uint64_t stride = 1 << 14;
        const auto table = m_index.read(m_index[sender.location].messages.rows);
        for (std::uint64_t first = sender.rows.first; first < sender.rows.second; first += stride) {
            const std::uint64_t last = std::min(first + stride, sender.rows.second);
            m_progress.advance(last - first);
            table.scan(first, last, [&](std::uint64_t number, const MessageRow& row) {
                const std::uint32_t bin = m_receivers.binOf(static_cast<ProcessId>(row.receiver));
                if (bin != RankBins::outside && (m_filter.keepsAll() || m_filter.keeps(sender.location, row)))
                    visit(MessageId{sender.location, number}, row, bin);
            });
        }
    }

    std::vector<Sender> senders;

private:
    const Index& m_index;
    MessageFilter m_filter;
    const RankBins& m_receivers;
    QueryProgress m_progress;
};

void addTraffic(Traffic& sum, const Traffic& more)
{
    sum = {sum.count + more.count, sum.bytes + more.bytes, sum.timed + more.timed, sum.timedBytes + more.timedBytes,
           sum.time + more.time};
}

} // namespace

std::vector<Traffic> queryTraffic(const Trace& trace, const Scope& scope, const RankBins& senders,
                                  const RankBins& receivers, const std::stop_token& stop)
{
    if (trace.peers())
        return addedUp(askShards(queryTraffic, trace, scope, senders, receivers, stop), addTraffic);
    const TrafficScanner scanner(trace, scope, senders, receivers, std::nullopt, stop);
    std::vector<Traffic> cells(std::size_t{senders.count} * receivers.count);
    std::mutex mutex;
    tbb::parallel_for_each(scanner.senders, [&](const TrafficScanner::Sender& sender) {
        std::vector<Traffic> sent(receivers.count);
        scanner.scan(sender, [&](MessageId, const MessageRow& row, std::uint32_t bin) {
            if (row.receiverLocation1 != 0 && row.receiveTime >= row.sendTime)
                addTraffic(sent[bin], {1, row.bytes, 1, row.bytes, Nanoseconds(row.receiveTime - row.sendTime)});
            else
                addTraffic(sent[bin], {1, row.bytes});
        });
        const std::scoped_lock lock(mutex);
        for (std::size_t bin = 0; bin < sent.size(); ++bin) {
            if (sent[bin].count > 0)
                addTraffic(cells[sender.bin * sent.size() + bin], sent[bin]);
        }
    });
    return cells;
}

Instances queryTrafficInstances(const Trace& trace, const Scope& scope, const RankBins& senders,
                                const RankBins& receivers, std::size_t cell, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryTrafficInstances, trace, scope, senders, receivers, cell, stop);
    if (receivers.count == 0)
        return {};
    const TrafficScanner scanner(trace, scope, senders, receivers, cell / receivers.count, stop);
    InstanceSieve found;
    tbb::parallel_for_each(scanner.senders, [&](const TrafficScanner::Sender& sender) {
        InstanceSieve::Part& part = found.local();
        scanner.scan(sender, [&](MessageId id, const MessageRow& row, std::uint32_t bin) {
            if (bin == cell % receivers.count)
                part.add({Nanoseconds(row.sendTime), {}, id});
        });
    });
    return found.finish().instances;
}

} // namespace warpline
