// A reader pairs the k-th send of a channel with its k-th receive in order of posting. The index knows the call that
// posted a receive, but not when, so each posting takes the earliest time that keeps this order.
#include "model/export/convert/gather.h"
#include "model/index/storage/merge.h"
#include "model/query/message_reader.h"

#include <tuple>

namespace warpline::convert {
namespace {

class MessageGatherer {
public:
    MessageGatherer(Gathering& to, ProcessId sender)
        : m_cut(to.cut)
        , m_agenda(to.agenda)
        , m_usage(to.usage)
        , m_sender(sender)
    {
    }

    void add(std::uint64_t location, std::uint64_t number, const MessageRow& row)
    {
        const auto receiver = static_cast<ProcessId>(row.receiver);
        const auto [entry, added] = m_lastPosts.try_emplace({row.receiver, row.communicator, row.tag});
        if (added)
            m_usage.members[static_cast<CommunicatorId>(row.communicator)].insert({m_sender, receiver});

        Step step{StepKind::Send,
                  m_cut.idOf(location, number),
                  row.sendDoneLocation1 == 0,
                  receiver,
                  row.communicator,
                  row.tag,
                  row.bytes,
                  row.receiverLocation1 != 0};
        m_agenda.step(m_cut.slot(location, row.sendTime, row.sendCall1), step);
        if (!step.blocking)
            completeSend(step.id, row);
        if (row.receiverLocation1 == 0)
            return;

        step.kind = StepKind::Receive;
        step.peer = m_sender;
        step.blocking = row.postLocation1 == 0;
        m_usage.earlyReceives += row.receiveTime < m_cut.from;
        if (step.blocking)
            entry->second = {row.receiveTime, row.receiverLocation1, row.receiveCall1};
        else
            post(step.id, row, entry->second);
        m_agenda.step(m_cut.slot(row.receiverLocation1 - 1, row.receiveTime, row.receiveCall1), step);
    }

private:
    struct Posting {
        std::uint64_t time = 0;
        std::uint64_t location1 = 0;
        std::uint64_t call1 = 0;
    };

    const Lane& laneOf(std::uint64_t location1)
    {
        return m_lanes.try_emplace(location1, m_cut.index, LaneId{static_cast<LocationId>(location1 - 1), 0})
            .first->second;
    }

    void completeSend(std::uint64_t id, const MessageRow& row)
    {
        const Lane& lane = laneOf(row.sendDoneLocation1);
        const std::uint64_t time = row.sendDoneCall1 != 0 ? lane.times[lane.closing(row.sendDoneCall1 - 1)]
                                                          : firstOnTop(lane, 0, row.sendTime).value_or(row.sendTime);
        const bool atOnce = time == row.sendTime && row.sendDoneCall1 < row.sendCall1;
        m_agenda.step(m_cut.slot(row.sendDoneLocation1 - 1, std::min(time, m_cut.to),
                                 atOnce || time > m_cut.to ? hookLast : row.sendDoneCall1),
                      {StepKind::CompleteSend, id});
    }

    void post(std::uint64_t id, const MessageRow& row, Posting& last)
    {
        // At one instant a reader takes the threads of a process in their order.
        std::uint64_t earliest = std::max(last.time, m_cut.from) + (last.location1 > row.postLocation1);
        // A caller is on top before its callee too, so a posting that follows the callee's must wait an instant.
        if (last.location1 == row.postLocation1 && last.call1 > row.postCall1)
            earliest = std::max(earliest, last.time + 1);
        const auto onTop = firstOnTop(laneOf(row.postLocation1), row.postCall1, earliest);
        const std::uint64_t time = std::min(onTop.value_or(earliest), row.receiveTime);
        m_agenda.step(m_cut.slot(row.postLocation1 - 1, time, onTop == time ? row.postCall1 : hookFirst),
                      {StepKind::PostReceive, id});
        last = {time, row.postLocation1, row.postCall1};
    }

    const Cut& m_cut;
    AgendaWriter& m_agenda;
    Usage& m_usage;
    const ProcessId m_sender;
    std::map<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>, Posting> m_lastPosts; ///< By channel.
    std::unordered_map<std::uint64_t, Lane> m_lanes;
};

} // namespace

void gatherMessages(Gathering& to, ProcessId sender, const std::stop_token& stop)
{
    const Index& index = to.cut.index;
    const auto locations = index.locationsOf(sender);
    std::vector<TableSlice<MessageRow>> slices;
    for (std::size_t i = locations.first; i < locations.second; ++i) {
        const Table<MessageRow> table = index[static_cast<LocationId>(i)].messages.rows;
        const auto rows = rowsIn(index.read(table).column(&MessageRow::sendTime), to.cut.scope.range);
        slices.push_back({table, rows.first, rows.second});
    }
    if (std::ranges::all_of(slices, [](const auto& slice) { return slice.first == slice.last; }))
        return;
    const MessageFilter filter(to.cut.trace, to.cut.scope.filter);
    MessageGatherer gatherer(to, sender);
    mergeTables(index.sections(), slices, &MessageRow::sendTime,
                [&](std::size_t slice, std::uint64_t number, const MessageRow& row) {
                    if (number % pageSize == 0)
                        throwIfStopped(stop);
                    if (filter.keeps(static_cast<LocationId>(locations.first + slice), row))
                        gatherer.add(locations.first + slice, number, row);
                });
}

} // namespace warpline::convert
