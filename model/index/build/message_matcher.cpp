#include "model/index/build/message_matcher.h"

#include "model/index/build/receive_cursors.h"
#include "model/index/storage/merge.h"
#include "model/report/units.h"
#include "model/trace/bytes.h"

#include <fmt/core.h>

#include <deque>
#include <numeric>

namespace warpline {
namespace {

ChannelKey channelOf(const EndRow& end)
{
    return {end.peer, end.communicator << 32 | end.tag};
}

/// One that is wholly later may still end a wait that began in the range. Only those of kept calls can.
bool touchesRange(const MessageRow& message, KeptRange range)
{
    const auto [earlier, later] = std::minmax(message.sendTime, message.receiveTime);
    return range.overlaps(earlier, later) || (earlier > range.to && (message.sendCall1 | message.receiveCall1) != 0);
}

/// A process's requests that await completion. Some tools number them by process, others by thread.
class OpenRequests {
public:
    /// Returns the place of an open request that this one replaces.
    std::optional<std::uint64_t> post(std::uint64_t request, std::uint64_t location, std::uint64_t place)
    {
        const auto [entry, added] = m_places.try_emplace({request, location}, place);
        return added ? std::nullopt : std::optional(std::exchange(entry->second, place));
    }

    std::optional<std::uint64_t> complete(std::uint64_t request, std::uint64_t location)
    {
        auto entry = m_places.find({request, location});
        if (entry == m_places.end())
            entry = m_places.lower_bound({request, 0});
        if (entry == m_places.end() || entry->first.first != request)
            return std::nullopt;
        return m_places.extract(entry).mapped();
    }

    std::size_t size() const { return m_places.size(); }

private:
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> m_places;
};

/// Writes one location's messages, with the summaries of each block.
class MessageStoreWriter {
public:
    explicit MessageStoreWriter(SectionWriter& out)
        : m_out(&out)
        , m_rows(out)
    {
    }

    void add(const MessageRow& row)
    {
        if (m_rows.size() % blockSize == 0) {
            m_matchedBefore.push_back(m_matched);
            m_earliest.push_back(timeLimit);
            m_latest.push_back(timeLimit + 1);
        }
        m_rows.add(row);
        if (row.receiverLocation1 != 0) {
            ++m_matched;
            m_earliest.back() = std::min({m_earliest.back(), row.sendTime, row.receiveTime});
            m_latest.back() = std::min(m_latest.back(), timeLimit - std::max(row.sendTime, row.receiveTime));
        }
    }

    MessageStore finish()
    {
        if (m_rows.size() == 0)
            return {};
        m_matchedBefore.push_back(m_matched);
        return {m_rows.finish(), writeColumn(*m_out, m_matchedBefore), writeMinTree(*m_out, std::move(m_earliest)),
                writeMinTree(*m_out, std::move(m_latest))};
    }

private:
    SectionWriter* m_out;
    TableWriter<MessageRow> m_rows;
    std::uint64_t m_matched = 0;
    std::vector<std::uint64_t> m_matchedBefore;
    std::vector<std::uint64_t> m_earliest;
    std::vector<std::uint64_t> m_latest;
};

struct PostedReceive {
    static constexpr std::uint32_t incomplete = UINT32_MAX;

    std::uint64_t time = 0;
    std::uint64_t call1 = 0;
    std::uint64_t postCall1 = 0;
    std::uint32_t location = 0;
    std::uint32_t postLocation1 = 0;
    std::uint32_t channel = incomplete;
};

/// A stable counting sort by channel.
Table<ReceiveRow> writeByChannel(const std::vector<PostedReceive>& receives, const std::vector<ChannelKey>& channels,
                                 SectionWriter& out)
{
    std::vector<std::uint64_t> places(channels.size());
    for (const PostedReceive& receive : receives) {
        if (receive.channel != PostedReceive::incomplete)
            ++places[receive.channel];
    }
    std::vector<std::uint32_t> channelOrder(channels.size());
    std::iota(channelOrder.begin(), channelOrder.end(), 0);
    std::ranges::sort(channelOrder, {}, [&](std::uint32_t channel) { return channels[channel]; });
    std::uint64_t count = 0;
    for (const std::uint32_t channel : channelOrder)
        count += std::exchange(places[channel], count);

    std::vector<const PostedReceive*> order(count);
    for (const PostedReceive& receive : receives) {
        if (receive.channel != PostedReceive::incomplete)
            order[places[receive.channel]++] = &receive;
    }
    TableWriter<ReceiveRow> rows(out);
    for (const PostedReceive* r : order) {
        const ChannelKey& key = channels[r->channel];
        rows.add({key.first, key.second, r->time, r->location, r->call1, r->postLocation1, r->postCall1});
    }
    return rows.finish();
}

} // namespace

MessageMatcher::MessageMatcher(BuildContext& context, const Sections& ends, std::span<const ProcessSpan> processes,
                               std::span<LocationResult> locations)
    : m_context(context)
    , m_ends(ends)
    , m_processes(processes)
    , m_locations(locations)
    , m_receives(processes.size())
    , m_matched(processes.size())
{
}

std::uint64_t MessageMatcher::call1Of(std::size_t location, const EndRow& end) const
{
    const LocationCrop* crop = m_locations[location].crop.get();
    if (!crop)
        return end.call1;
    // Where messages have no calls of their own, all of them would lie in a kept call.
    return end.time <= std::max(m_context.range->to, crop->lastTie) ? crop->call1Of(end.call1) : 0;
}

template <class Visit>
void MessageMatcher::visitEnds(std::size_t process, Table<EndRow> LocationResult::*side, Visit&& visit) const
{
    const ProcessSpan span = m_processes[process];
    std::vector<TableSlice<EndRow>> slices;
    for (std::size_t location = span.first; location < span.last; ++location)
        slices.push_back({m_locations[location].*side});
    mergeTables(m_ends, slices, &EndRow::time, [&](std::size_t slice, std::uint64_t index, const EndRow& end) {
        if (index % pageSize == pageSize - 1)
            m_context.progress.add(pageSize);
        visit(static_cast<std::uint32_t>(span.first + slice), end);
    });
}

void MessageMatcher::sortReceives(std::size_t process, SectionWriter& sorted)
{
    const ProcessSpan span = m_processes[process];
    std::vector<PostedReceive> receives;
    std::uint64_t ends = 0;
    for (std::size_t location = span.first; location < span.last; ++location)
        ends += m_locations[location].receives.size;
    if (ends == 0)
        return;
    receives.reserve(ends);
    ChannelMap<std::uint32_t> numbers;
    std::vector<ChannelKey> channels;
    OpenRequests requests;
    std::uint64_t unfinished = 0;

    visitEnds(process, &LocationResult::receives, [&](std::uint32_t location, const EndRow& end) {
        const auto kind = static_cast<EndKind>(end.kind);
        if (kind == EndKind::Posted) {
            unfinished += requests.post(end.request, location, receives.size()).has_value();
            receives.push_back({.postCall1 = call1Of(location, end), .postLocation1 = location + 1});
            return;
        }
        const auto posted = kind == EndKind::Blocking ? std::nullopt : requests.complete(end.request, location);
        if (kind == EndKind::Cancelled)
            return;
        unfinished += kind == EndKind::Completed && !posted;
        if (m_context.leftOut[end.peer])
            return;
        PostedReceive& receive = posted ? receives[*posted] : receives.emplace_back();
        const std::uint32_t number = numbers.find(channelOf(end), [&] {
            channels.push_back(channelOf(end));
            return channels.size() - 1;
        });
        receive.time = end.time;
        receive.call1 = call1Of(location, end);
        receive.location = location;
        receive.channel = number;
    });

    const auto example = [&] { return m_context.definitions.processes[process].name; };
    m_locations[span.first].problems.add(ProblemKind::UnfinishedRequest, example, unfinished + requests.size());
    m_receives[process] = writeByChannel(receives, channels, sorted);
}

void MessageMatcher::matchSends(std::size_t process, const Sections& sorted)
{
    const ProcessSpan span = m_processes[process];
    const Definitions& definitions = m_context.definitions;
    std::vector<MessageStoreWriter> stores(span.last - span.first, MessageStoreWriter(m_context.out));
    ReceiveCursors cursors(sorted, m_receives, process);

    const auto store = [&](std::uint32_t location, MessageRow& message) {
        cursors.match(message);
        if (!m_context.range || touchesRange(message, *m_context.range))
            stores[location - span.first].add(message);
        if (message.receiverLocation1 != 0 ? message.receiveTime >= message.sendTime
                                           : m_context.leftOut[message.receiver])
            return;
        const auto kind = message.receiverLocation1 == 0 ? ProblemKind::UnmatchedSend : ProblemKind::BackwardMessage;
        m_locations[location].problems.add(kind, [&] {
            return fmt::format("{} to {} at {}, tag {}", definitions.processes[process].name,
                               definitions.processes[message.receiver].name,
                               formatDuration(Nanoseconds(message.sendTime)), message.tag);
        });
    };

    // A send takes its place in its channel only once it is known not to be cancelled; later ones wait behind it.
    struct Waiting {
        MessageRow message;
        std::uint32_t location;
        EndKind state;
    };
    std::deque<Waiting> waiting;
    std::uint64_t passed = 0;
    const auto pass = [&](bool atEnd) {
        for (; !waiting.empty() && (atEnd || waiting.front().state != EndKind::Posted); waiting.pop_front(), ++passed) {
            if (waiting.front().state != EndKind::Cancelled)
                store(waiting.front().location, waiting.front().message);
        }
    };

    OpenRequests requests;
    visitEnds(process, &LocationResult::sends, [&](std::uint32_t location, const EndRow& end) {
        const auto kind = static_cast<EndKind>(end.kind);
        if (kind == EndKind::Blocking || kind == EndKind::Posted) {
            MessageRow message{end.time,         end.time, end.peer,  0,
                               end.communicator, end.tag,  end.bytes, call1Of(location, end)};
            if (kind == EndKind::Blocking && waiting.empty()) {
                store(location, message);
                return;
            }
            if (kind == EndKind::Posted) {
                if (const auto replaced = requests.post(end.request, location, passed + waiting.size()))
                    waiting[*replaced - passed].state = EndKind::Completed;
            }
            waiting.push_back({message, location, kind});
        } else if (const auto place = requests.complete(end.request, location)) {
            Waiting& send = waiting[*place - passed];
            send.state = kind;
            send.message.sendDoneLocation1 = location + 1;
            send.message.sendDoneCall1 = call1Of(location, end);
        }
        pass(false);
    });
    pass(true);

    for (std::size_t i = 0; i < stores.size(); ++i)
        m_locations[span.first + i].layout.messages = stores[i].finish();
    for (const auto& [rank, receiver] : cursors.receivers())
        m_matched[rank] += receiver.matched;
}

void MessageMatcher::shareReceives(Team& team)
{
    using Tables = std::vector<Table<ReceiveRow>>;
    m_receives = fromBytes<Tables>(team.meet(toBytes(m_receives), [&](const std::vector<std::string>& members) {
        Tables all(m_receives.size());
        for (const std::string& bytes : members) {
            std::ranges::transform(all, fromBytes<Tables>(bytes), all.begin(),
                                   [](const auto& known, const auto& table) { return table.size > 0 ? table : known; });
        }
        return toBytes(all);
    }));
}

void MessageMatcher::countUnmatchedReceives(Team& team, ProblemLog& problems) const
{
    using Counts = std::vector<std::uint64_t>;
    team.meet(toBytes(Counts(m_matched.begin(), m_matched.end())), [&](const std::vector<std::string>& members) {
        Counts matched(m_matched.size());
        for (const std::string& bytes : members)
            std::ranges::transform(matched, fromBytes<Counts>(bytes), matched.begin(), std::plus{});
        for (std::size_t rank = 0; rank < matched.size(); ++rank) {
            const auto example = [&] { return m_context.definitions.processes[rank].name; };
            problems.add(ProblemKind::UnmatchedReceive, example, m_receives[rank].size - matched[rank]);
        }
        return std::string();
    });
}

} // namespace warpline
