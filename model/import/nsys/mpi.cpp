#include "model/import/nsys/mpi.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpline::nsys {
namespace {

/// All that one rank is sent on one communicator.
struct Mailbox {
    struct Channel {
        std::vector<std::int64_t> sendTimes;
        std::size_t next = 0;
        std::int64_t surplus = 0; ///< Sends that no receive names.
    };

    struct Receive {
        Envelope pattern;
        bool wildcard;
        std::int64_t done;
    };

    void resolve(std::uint32_t rank, WildcardSources& sources, ProblemLog& problems);

    std::map<Envelope, Channel> channels;
    std::map<std::uint64_t, Receive> receives; ///< By request.
};

void Mailbox::resolve(std::uint32_t rank, WildcardSources& sources, ProblemLog& problems)
{
    std::set<std::pair<std::int64_t, Envelope>> spare; // The next send of each channel with a surplus.
    const auto offer = [&](const Envelope& envelope, const Channel& channel) {
        if (channel.surplus > 0 && channel.next < channel.sendTimes.size())
            spare.emplace(channel.sendTimes[channel.next], envelope);
    };
    const auto take = [&](Envelope envelope, bool wildcard) {
        Channel& channel = channels[envelope];
        if (channel.next < channel.sendTimes.size())
            spare.erase({channel.sendTimes[channel.next++], envelope});
        channel.surplus -= wildcard ? 1 : 0;
        offer(envelope, channel);
    };
    for (const auto& [envelope, channel] : channels)
        offer(envelope, channel);

    for (const auto& entry : receives) {
        const Receive& receive = entry.second;
        const Envelope& pattern = receive.pattern;
        const auto fits = [&](const auto& send) {
            return (pattern.sender == ProcessId::None || pattern.sender == send.second.sender)
                && (pattern.tag == anyTag || pattern.tag == send.second.tag);
        };
        if (!receive.wildcard) {
            take(pattern, false);
        } else if (const auto send = std::ranges::find_if(spare, fits); send != spare.end()) {
            auto rival = std::next(send);
            while (rival != spare.end() && rival->first <= receive.done
                   && !(fits(*rival) && rival->second.sender != send->second.sender))
                ++rival;
            if (rival != spare.end() && rival->first <= receive.done) {
                problems.add(ProblemKind::NotRecorded, [&] {
                    return fmt::format(
                        "which of several senders a wildcard receive of rank {} got. The earliest is shown", rank);
                });
            }
            sources[{rank, entry.first}] = send->second;
            take(send->second, true);
        }
    }
}

bool hasWildcards(const ExportFile& file, Stage& stage)
{
    return Database(file.path, stage.stop())
        .select(mpiTables[0], "remoteRank tag", "WHERE remoteRank < 0 OR ifnull(tag, -1) < 0")
        .next();
}

} // namespace

WildcardSources resolveWildcards(std::span<const std::unique_ptr<ExportFile>> files, const Communicators& communicators,
                                 Stage& stage)
{
    // With a sender's file absent, its messages would be put down to another.
    std::set<std::uint32_t> receivers;
    for (const auto& file : files) {
        if (communicators.hasAllRanks() && file->hasMpi && hasWildcards(*file, stage)) {
            for (const auto& process : file->ranks)
                receivers.insert(process.second);
        }
    }

    std::map<std::pair<std::uint32_t, CommunicatorId>, Mailbox> mailboxes;
    for (const auto& file : files) {
        if (receivers.empty() || !file->hasMpi)
            continue;
        TableReader reader(*file, stage, {"MPI events"});
        file->loadNames(reader.database);
        const std::int64_t shift = file->sessionStart.value_or(0);
        visitMpiCalls(reader, communicators, [&](const MpiCall& call) {
            for (const MpiStep& step : call.steps) {
                const MessageEnd& end = step.end;
                if (step.kind == MpiStep::Send && end.kind != EndKind::Completed
                    && receivers.contains(indexOf(end.peer))) {
                    auto& channel
                        = mailboxes[{indexOf(end.peer), end.communicator}].channels[{ProcessId(*call.rank), end.tag}];
                    channel.sendTimes.push_back(call.span.start + shift);
                    ++channel.surplus;
                } else if (step.kind == MpiStep::Receive && end.kind != EndKind::Posted
                           && receivers.contains(*call.rank)) {
                    Mailbox& mailbox = mailboxes[{*call.rank, end.communicator}];
                    mailbox.receives[end.request] = {{end.peer, end.tag}, step.isWildcard(), call.span.end + shift};
                    if (!step.isWildcard())
                        --mailbox.channels[{end.peer, end.tag}].surplus;
                }
            }
        });
        file->strings = {};
    }

    WildcardSources sources;
    ProblemLog problems;
    for (auto& [key, mailbox] : mailboxes)
        mailbox.resolve(key.first, sources, problems);
    stage.addProblems(problems);
    return sources;
}

void readMpi(TableReader& reader, const Communicators& communicators, const WildcardSources& sources)
{
    StageWriter& writer = reader.writer;
    visitMpiCalls(reader, communicators, [&](const MpiCall& call) {
        writer.call(reader.threadTrack(call.thread, Interest::Work), reader.function(call.nameId, Group::Mpi),
                    call.span, reader.order(Layer::Mpi));
        for (MpiStep step : call.steps) {
            MessageEnd& end = step.end;
            const Edge edge = end.kind == EndKind::Posted ? Edge::Start : Edge::End;
            if (step.isWildcard()) {
                const auto source = sources.find({*call.rank, end.request});
                if (source == sources.end()) {
                    if (end.kind != EndKind::Posted)
                        reader.problem(ProblemKind::NotRecorded, "the source of a wildcard receive is unknown");
                    continue;
                }
                end.peer = source->second.sender;
                end.tag = source->second.tag;
            }
            if (step.kind == MpiStep::Send)
                writer.send(end, end.kind == EndKind::Completed ? Edge::End : Edge::Start);
            else if (step.kind == MpiStep::Receive)
                writer.receive(end, edge);
            else if (end.kind == EndKind::Blocking)
                writer.collective(step.part);
            else if (end.kind == EndKind::Posted)
                writer.beginCollective(end.request);
            else
                writer.endCollective(step.part, end.request);
        }
    });
}

} // namespace warpline::nsys
