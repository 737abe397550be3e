// TAU's tau_trace2json. A pid is a rank. GPU queues look like threads, and a receive does not name its sender.
#include "model/import/chrome/translator.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace warpline::chrome {
namespace {

/// The timer that TAU wraps around every thread and queue.
bool isTauRoot(std::string_view name)
{
    return name.starts_with(".TAU application");
}

/// TAU marks what it measures on a host: "solve [{a.c} {3,1}-{9,1}]", "[PTHREAD] worker", "int main() C".
bool isTauHostTimer(std::string_view name)
{
    name = name.substr(0, name.find_last_not_of(' ') + 1);
    return mentions(name, "[{") || name.starts_with('[') || name.ends_with(" C") || name.starts_with("taupreload")
        || name.starts_with("OpenMP") || groupOfCall(name) != Group::Application;
}

class TauDialect : public Dialect {
public:
    std::string_view creator(const Reading& /*reading*/) const override { return "TAU"; }

    void survey(const Event& event) override
    {
        if (const auto end = messageEndOf(event); end && event.phase == 's')
            m_sends.push_back({channelOf(*end), *event.time, event.order, *rankIn(event.process)});
        else if (end)
            m_receives.push_back({channelOf(*end), *event.time, event.order, ProcessId::None});
        if ((event.phase != 'B' && event.phase != 'X') || isTauRoot(event.name))
            return;

        Thread& thread = m_threads[idsOf(event)];
        const bool isHost = isTauHostTimer(event.name);
        thread.isHost |= isHost || event.phase == 'X';
        thread.kernels += operationNamed(event.name) == OperationKind::Kernel;
        if (isHost && (mentions(event.name, "Launch") || mentions(event.name, "clEnqueue")))
            m_launches[idsOf(event).first] += mentions(event.name, "GraphLaunch") ? UINT32_MAX : 1;
    }

    void prepare(const RowMetadata& /*metadata*/) override
    {
        // A queue has no host timers, and no more kernels than its process launched.
        for (const auto& [ids, thread] : m_threads) {
            if (!thread.isHost && ids.second != 0 && thread.kernels <= m_launches[ids.first])
                m_queues.insert(ids);
        }
        std::ranges::sort(m_sends);
        std::ranges::sort(m_receives);
        for (std::size_t i = 1; i < m_sends.size(); ++i) {
            if (m_sends[i].channel == m_sends[i - 1].channel && m_sends[i].rank != m_sends[i - 1].rank)
                m_sharedChannels.insert(m_sends[i].channel);
        }
        auto send = m_sends.begin();
        for (const SurveyedEnd& receive : m_receives) {
            while (send != m_sends.end() && send->channel < receive.channel)
                ++send;
            if (send != m_sends.end() && send->channel == receive.channel)
                m_senders[receive.order] = send++->rank;
        }
    }

    bool translate(const Event& event, Translator& out) const override
    {
        const auto ids = idsOf(event);
        const bool onQueue = m_queues.contains(ids);
        const RowKey row{onQueue ? RowKind::Stream : RowKind::Thread, event.process, event.thread};
        if (event.phase == 'C') {
            out.counters(row, event.name);
        } else if (const auto end = messageEndOf(event)) {
            translateMessage(event, *end, row, out);
        } else if (onQueue && (event.phase == 'B' || event.phase == 'E')) {
            if (isTauRoot(event.name))
                out.start(EventKind::Range, row);
            else if (mentions(event.name, " Synchronize"))
                out.start(EventKind::Range, row, Group::Synchronisation);
            else
                out.startWork(operationNamed(event.name), row);
            out.keepAll();
            out.hold(event.phase == 'B' ? HeldRole::Opens : HeldRole::Closes,
                     hashOfText(event.thread, hashOfText(event.process)));
        } else if (event.phase == 'X' && event.category == "POSIX") {
            out.plain(EventKind::Call, row, Group::Io);
        } else {
            return false;
        }
        return true;
    }

    void amendRow(const Row& row, RowPlace& place) const override
    {
        place.owner = row.key.process;
        if (row.key.kind == RowKind::Stream) {
            place.location.name = fmt::format("GPU queue {}", row.key.thread);
            place.location.device = -1;
        }
    }

    void amendProcess(std::string_view owner, StagedProcess& process) const override
    {
        if (const auto rank = rankIn(owner))
            process.rank = indexOf(*rank);
    }

private:
    using Ids = std::pair<std::int64_t, std::int64_t>;
    using Channel = std::array<std::uint64_t, 3>;

    struct Thread {
        bool isHost = false;
        std::uint64_t kernels = 0;
    };

    struct SurveyedEnd {
        Channel channel;
        std::int64_t time;
        std::uint64_t order;
        ProcessId rank;

        auto operator<=>(const SurveyedEnd&) const = default;
    };

    static Ids idsOf(const Event& event)
    {
        return {integerIn(event.process).value_or(0), integerIn(event.thread).value_or(0)};
    }

    static std::optional<ProcessId> rankOf(std::optional<std::int64_t> number)
    {
        return number >= 0 && number < rankLimit ? std::optional(ProcessId(*number)) : std::nullopt;
    }

    static std::optional<ProcessId> rankIn(std::string_view process) { return rankOf(integerIn(process)); }

    /// Its peer is the receiver, at both ends.
    static std::optional<MessageEnd> messageEndOf(const Event& event)
    {
        if ((event.phase != 's' && event.phase != 'f') || event.category != "Message" || !rankIn(event.process))
            return std::nullopt;
        const auto receiver = rankOf(integerArgument(event, "destNode"));
        if (!receiver)
            return std::nullopt;
        return MessageEnd{.peer = *receiver,
                          .tag = static_cast<std::uint32_t>(integerArgument(event, "message-tag").value_or(0)),
                          .bytes = static_cast<std::uint64_t>(integerArgument(event, "message-size").value_or(0))};
    }

    static Channel channelOf(const MessageEnd& end) { return {indexOf(end.peer), end.tag, end.bytes}; }

    void translateMessage(const Event& event, MessageEnd end, const RowKey& row, Translator& out) const
    {
        const auto sender = m_senders.find(event.order);
        if (event.phase == 'f' && sender == m_senders.end())
            return out.problem(ProblemKind::UnmatchedReceive, "has no send of its tag and size");
        end.communicator = out.world();
        out.start(EventKind::Point, row);
        out.write();
        if (event.phase == 's')
            return out.writer().send(end);
        if (m_sharedChannels.contains(channelOf(end)))
            out.problem(ProblemKind::NotRecorded,
                        "does not name its sender, and several ranks send it this tag and size. The pairing is a "
                        "guess, by order of time");
        end.peer = sender->second;
        out.writer().receive(end, Edge::Start);
    }

    std::map<Ids, Thread> m_threads;
    std::map<std::int64_t, std::uint64_t> m_launches;
    std::set<Ids> m_queues;
    std::vector<SurveyedEnd> m_sends;
    std::vector<SurveyedEnd> m_receives;
    std::set<Channel> m_sharedChannels; ///< Those with several senders.
    std::unordered_map<std::uint64_t, ProcessId> m_senders; ///< By the order of the receive.
};

} // namespace

const DialectEntry tauDialect{[](const Event& event) { return event.category == "TAU"; }, stageAs<TauDialect>};

} // namespace warpline::chrome
