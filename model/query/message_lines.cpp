// The message lines of a frame: an exact count, and a stable sample where there are too many to draw.
#include "model/query/message_reader.h"
#include "model/query/share_queries.h"

#include <tbb/parallel_for.h>

namespace warpline {
namespace {

/// The density looks at 2^this as many rows as the lines do.
constexpr unsigned densityGain = 4;

/// One row out of the 2^level rows of `group`. It is also the pick of the half that holds it, so samples nest.
std::uint64_t pickedRow(LocationId sender, unsigned level, std::uint64_t group)
{
    for (; level > 0; --level) {
        std::uint64_t hash = (group * 64 + level + (indexOf(sender) << 40)) * 0x9E3779B97F4A7C15;
        hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93;
        group = 2 * group + (hash >> 63);
    }
    return group;
}

class SenderLines {
public:
    SenderLines(const Index& index, LocationId sender, const LinesQuery& query, const MessageFilter& filter)
        : m_index(index)
        , m_sender(sender)
        , m_query(query)
        , m_filter(filter)
        , m_rows(index.read(index[sender].messages.rows))
        , m_spans(index, index[sender].messages, query.scope.range)
    {
    }

    std::uint64_t count(const std::stop_token& stop) const
    {
        std::uint64_t total = 0;
        const auto add = [&](RowSpan span) {
            for (std::uint64_t row = span.first; row < span.second; ++row) {
                if (row % pageSize == 0)
                    throwIfStopped(stop);
                total += crosses(row);
            }
        };
        std::ranges::for_each(m_spans.outside, add);
        if (m_filter.keepsAll())
            return total + matchedBefore(m_spans.inside.second) - matchedBefore(m_spans.inside.first);
        m_rows.scan(m_spans.inside.first, m_spans.inside.second, [&](std::uint64_t number, const MessageRow& row) {
            if (number % pageSize == 0)
                throwIfStopped(stop);
            total += row.receiverLocation1 != 0 && m_filter.keeps(m_sender, row);
        });
        return total;
    }

    void addLines(unsigned level, std::vector<MessageLine>& lines) const
    {
        const auto add = [&](std::uint64_t row) {
            if (crosses(row)) {
                lines.push_back({{m_sender, row},
                                 static_cast<LocationId>(field(&MessageRow::receiverLocation1, row) - 1),
                                 Nanoseconds(field(&MessageRow::sendTime, row)),
                                 Nanoseconds(field(&MessageRow::receiveTime, row))});
            }
        };
        sample(m_spans.inside, level, add);
        for (const RowSpan& span : m_spans.outside)
            sample(span, level, add);
    }

    void addDensity(unsigned level, std::vector<float>& bins) const
    {
        const TimeRange range = m_query.scope.range;
        const double scale = static_cast<double>(bins.size()) / static_cast<double>(range.length().count());
        sample(m_spans.inside, level, [&](std::uint64_t row) {
            if (!m_filter.keepsAll() && !crosses(row))
                return;
            const Nanoseconds since = Nanoseconds(field(&MessageRow::sendTime, row)) - range.from;
            const auto bin = static_cast<std::size_t>(static_cast<double>(since.count()) * scale);
            bins[std::min(bin, bins.size() - 1)] += static_cast<float>(std::uint64_t{1} << level);
        });
    }

private:
    std::uint64_t field(std::uint64_t MessageRow::*name, std::uint64_t row) const { return m_rows.column(name)[row]; }

    bool crosses(std::uint64_t row) const
    {
        const Nanoseconds sent(field(&MessageRow::sendTime, row));
        const Nanoseconds received(field(&MessageRow::receiveTime, row));
        return std::min(sent, received) < m_query.scope.range.to && std::max(sent, received) >= m_query.scope.range.from
            && field(&MessageRow::receiverLocation1, row) != 0
            && (m_filter.keepsAll() || m_filter.keeps(m_sender, m_rows[row]));
    }

    std::uint64_t matchedBefore(std::uint64_t end) const
    {
        const ColumnReader before = m_index.read(m_index[m_sender].messages.matchedBefore);
        std::uint64_t count = before[end / blockSize];
        if (end % blockSize != 0) {
            Block receivers;
            m_rows.column(&MessageRow::receiverLocation1).readBlock(end / blockSize, receivers);
            count += end % blockSize - std::count(receivers.begin(), receivers.begin() + end % blockSize, 0);
        }
        return count;
    }

    template <class Visit>
    void sample(RowSpan span, unsigned level, Visit&& visit) const
    {
        for (std::uint64_t group = span.first >> level; group << level < span.second; ++group) {
            const std::uint64_t row = pickedRow(m_sender, level, group);
            if (row >= span.first && row < span.second)
                visit(row);
        }
    }

    const Index& m_index;
    LocationId m_sender;
    const LinesQuery& m_query;
    const MessageFilter& m_filter;
    TableReader<MessageRow> m_rows;
    CrossingRows m_spans;
};

} // namespace

MessageLines messageLinesOfShare(const Trace& trace, const LinesQuery& query, std::optional<std::uint64_t> totalOfAll,
                                 const std::stop_token& stop)
{
    const Index& index = trace.index();
    const MessageFilter filter(trace, query.scope.filter);
    auto locations = locationsInShare(trace, query.scope.filter);
    std::erase_if(locations, [&](LocationId location) { return index[location].messages.rows.size == 0; });
    std::vector<std::optional<SenderLines>> senders(locations.size());
    std::atomic<std::uint64_t> total = 0;
    tbb::parallel_for(std::size_t{0}, senders.size(), [&](std::size_t i) {
        const SenderLines& sender = senders[i].emplace(index, locations[i], query, filter);
        total += totalOfAll ? 0 : sender.count(stop);
    });

    MessageLines result{{}, totalOfAll.value_or(total)};
    unsigned level = 0;
    while (result.total >> level > query.limit)
        ++level;
    if (level > 0)
        result.density.resize(std::max(query.densityBins, 0));
    for (const auto& sender : senders) {
        throwIfStopped(stop);
        if (result.total > 0 && query.limit > 0)
            sender->addLines(level, result.lines);
        if (!result.density.empty()) {
            const unsigned enough = std::bit_width(result.total / std::max(query.limit, result.density.size()));
            sender->addDensity(std::max(enough, densityGain) - densityGain, result.density);
        }
    }
    return result;
}

MessageLines queryMessageLines(const Trace& trace, const LinesQuery& query, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryMessageLines, trace, query, stop);
    if (!trace.peers())
        return messageLinesOfShare(trace, query, std::nullopt, stop);
    // How thin the sample is depends on all shares.
    MessageLines all;
    for (const MessageLines& part : askShards(messageLinesOfShare, trace, {query.scope}, std::nullopt, stop))
        all.total += part.total;
    std::vector<std::vector<float>> densities;
    for (MessageLines& part : askShards(messageLinesOfShare, trace, query, all.total, stop)) {
        all.lines.insert(all.lines.end(), part.lines.begin(), part.lines.end());
        densities.push_back(std::move(part.density));
    }
    all.density = addedUp(std::move(densities));
    return all;
}

} // namespace warpline
