#include "collector/archive/nccl_conversion.h"

#include "collector/journal/cuda_records.h"
#include "model/trace/names.h"

#include <fmt/core.h>

namespace warpline::archive {
namespace {

using journal::NcclOperation;

/// How many times its count a rank moves.
enum class NcclShare : std::uint8_t { Nothing, One, All };

struct NcclCollective {
    std::string_view suffix;
    OTF2_CollectiveOp operation;
    bool rooted;
    NcclShare sent, received, sentByRoot, receivedByRoot;
};

std::string_view nameOfOperation(const RecordedProcess& process, const NcclOperation& operation)
{
    const auto region = process.regions.find(journal::RegionId{operation.head.id});
    return region != process.regions.end() ? region->second.name : process.text(journal::TextId{operation.head.id});
}

const NcclCollective* collectiveNamed(std::string_view name)
{
    using enum NcclShare;
    // The first that fits wins.
    static constexpr std::array<NcclCollective, 9> all{{
        {"AllReduce", OTF2_COLLECTIVE_OP_ALLREDUCE, false, One, One},
        {"AllGather", OTF2_COLLECTIVE_OP_ALLGATHER, false, One, All},
        {"ReduceScatter", OTF2_COLLECTIVE_OP_REDUCE_SCATTER, false, All, One},
        {"AlltoAll", OTF2_COLLECTIVE_OP_ALLTOALL, false, All, All},
        {"Broadcast", OTF2_COLLECTIVE_OP_BCAST, true, Nothing, One, One, Nothing},
        {"Bcast", OTF2_COLLECTIVE_OP_BCAST, true, Nothing, One, One, Nothing},
        {"Reduce", OTF2_COLLECTIVE_OP_REDUCE, true, One, Nothing, One, One},
        {"Gather", OTF2_COLLECTIVE_OP_GATHER, true, One, Nothing, One, All},
        {"Scatter", OTF2_COLLECTIVE_OP_SCATTER, true, Nothing, One, All, One},
    }};
    const auto found
        = std::ranges::find_if(all, [&](const NcclCollective& entry) { return name.ends_with(entry.suffix); });
    return found == all.end() ? nullptr : &*found;
}

/// The correlation of the launch call that a thread made in that time; 0 if there is none.
std::uint32_t launchDuring(const RecordedProcess& process, const std::vector<LateCall>& calls, std::uint32_t tid,
                           const journal::NcclLaunch& launch)
{
    for (auto call = std::ranges::lower_bound(calls, launch.start, {}, &LateCall::start);
         call != calls.end() && call->start <= launch.time; ++call) {
        if (call->tid == tid && call->correlation() != 0
            && process.regions.at(call->region).name.find("LaunchKernel") != std::string::npos)
            return call->correlation();
    }
    return 0;
}

} // namespace

NcclCommunicators::NcclCommunicators(const Recording& recording, Otf2Writer& writer)
{
    using Member = std::pair<const RecordedProcess*, journal::NcclMember>;
    std::map<std::uint64_t, std::map<std::uint32_t, Member>> members;
    for (const RecordedProcess& process : recording.processes) {
        for (const journal::NcclMember& member : process.ncclMembers)
            members[member.communicator].try_emplace(member.head.id, &process, member);
    }
    std::map<const RecordedProcess*, std::uint64_t> listed;
    for (const auto& [key, ranks] : members) {
        const Member& first = ranks.begin()->second;
        Communicator& communicator = m_communicators[key];
        communicator.size = first.second.size;
        std::vector<std::uint64_t> group;
        for (const auto& [rank, member] : ranks) {
            if (!listed.contains(member.first))
                listed[member.first] = writer.addRank(OTF2_PARADIGM_CUDA, member.first->threads.front().location);
            communicator.places[static_cast<std::int32_t>(rank)] = group.size();
            group.push_back(listed[member.first]);
        }
        const std::string given = validText(first.first->text(first.second.name));
        const std::string name = "NCCL " + (given.empty() ? fmt::format("{:#x}", key) : given);
        communicator.reference = writer.addCommunicator(name, group, OTF2_PARADIGM_CUDA);
    }
}

bool NcclCommunicators::isAlone(const RecordedProcess& process, const NcclOperation& operation) const
{
    const auto on = m_communicators.find(operation.communicator);
    return operation.rank == journal::noNcclRank && on != m_communicators.end() && on->second.size == 1
        && collectiveNamed(nameOfOperation(process, operation));
}

void NcclCommunicators::begin(const RecordedProcess& process, const NcclOperation& operation, OTF2_EvtWriter* out,
                              OTF2_TimeStamp time) const
{
    const auto on = m_communicators.find(operation.communicator);
    if (on == m_communicators.end())
        return;
    const std::string_view name = nameOfOperation(process, operation);
    if (collectiveNamed(name))
        OTF2_EvtWriter_MpiCollectiveBegin(out, nullptr, time);
    else if (const auto peer = on->second.places.find(operation.peer);
             peer != on->second.places.end() && name == "Send")
        OTF2_EvtWriter_MpiSend(out, nullptr, time, peer->second, on->second.reference, 0, operation.bytes);
}

void NcclCommunicators::end(const RecordedProcess& process, const NcclOperation& operation, OTF2_EvtWriter* out,
                            OTF2_TimeStamp time) const
{
    const auto found = m_communicators.find(operation.communicator);
    if (found == m_communicators.end())
        return;
    const Communicator& on = found->second;
    const std::string_view name = nameOfOperation(process, operation);
    const auto peer = on.places.find(operation.peer);
    if (const NcclCollective* collective = collectiveNamed(name)) {
        const bool isRoot = collective->rooted && (operation.peer == operation.rank || on.size == 1);
        const auto bytes = [&](NcclShare share) {
            return share == NcclShare::Nothing ? 0 : operation.bytes * (share == NcclShare::All ? on.size : 1);
        };
        OTF2_EvtWriter_MpiCollectiveEnd(out, nullptr, time, collective->operation, on.reference,
                                        collective->rooted && peer != on.places.end() ? peer->second
                                                                                      : OTF2_COLLECTIVE_ROOT_NONE,
                                        bytes(isRoot ? collective->sentByRoot : collective->sent),
                                        bytes(isRoot ? collective->receivedByRoot : collective->received));
    } else if (peer != on.places.end() && name == "Recv") {
        OTF2_EvtWriter_MpiRecv(out, nullptr, time, peer->second, on.reference, 0, operation.bytes);
    }
}

NcclOperations tieNcclOperations(const RecordedProcess& process, const std::vector<LateCall>& calls)
{
    std::vector<NcclOperation> operations;
    std::map<std::tuple<std::uint64_t, std::uint32_t, std::uint64_t>, std::uint32_t> launches;
    for (const RecordedThread& thread : process.threads) {
        if (!thread.kinds[NcclOperation::kind] && !thread.kinds[journal::NcclLaunch::kind])
            continue;
        thread.journal.forEach([&](RecordView record) {
            if (record.kind() == NcclOperation::kind && record.as<NcclOperation>().rank != journal::noNcclRank)
                operations.push_back(record.as<NcclOperation>());
            if (const auto launch = record.as<journal::NcclLaunch>(); record.kind() == journal::NcclLaunch::kind) {
                launches[{launch.communicator, launch.head.id, launch.start}]
                    = launchDuring(process, calls, thread.start.head.id, launch);
            }
        });
    }
    std::ranges::stable_sort(operations, {}, &NcclOperation::asked);
    NcclOperations tied;
    for (const NcclOperation& operation : operations) {
        const auto rank = static_cast<std::uint32_t>(operation.rank);
        const auto next = launches.lower_bound({operation.communicator, rank, operation.asked});
        if (next != launches.end() && std::get<0>(next->first) == operation.communicator
            && std::get<1>(next->first) == rank && next->second != 0)
            tied[next->second].push_back(operation);
    }
    return tied;
}

} // namespace warpline::archive
