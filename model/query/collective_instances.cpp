#include "model/query/collective_instances.h"

#include "model/query/collective_pairing.h"
#include "model/query/query_progress.h"
#include "model/trace/communication_kernels.h"
#include "model/trace/errors.h"

#include <tbb/parallel_for.h>

#include <map>
#include <numeric>

namespace warpline {
namespace {

constexpr std::int64_t hostMember = INT64_MIN;

/// By communicator and device.
using SequencesOfProcess = std::map<std::pair<std::uint64_t, std::int64_t>, ShareSequence>;

SequencesOfProcess collectiveSequencesOf(const Index& index, ProcessId process, const std::vector<bool>& wanted)
{
    SequencesOfProcess sequences;
    const auto locations = index.locationsOf(process);
    for (std::size_t i = locations.first; i < locations.second; ++i) {
        const Location& location = index.definitions().locations[i];
        const std::int64_t device = location.kind == LocationKind::Stream ? location.device : hostMember;
        scanCollectives(index, static_cast<LocationId>(i), [&](const CollectiveShare& share, const CollectiveRow& row) {
            if (wanted[row.communicator])
                sequences[{row.communicator, device}].push_back(share);
        });
    }
    for (auto& [key, sequence] : sequences) {
        if (!std::ranges::is_sorted(sequence, {}, &CollectiveShare::start))
            std::ranges::stable_sort(sequence, {}, &CollectiveShare::start);
    }
    return sequences;
}

struct CommunicatorMembers {
    std::vector<ShareSequence> hosts;
    std::vector<ShareSequence> gpus;
};

void matchCommunicator(const Definitions& definitions, CommunicatorMembers members, CommunicatorInstances& result)
{
    const Communicator& communicator = definitions[result.communicator];
    const auto visitShares = [&](auto&& visit) {
        for (auto* sequences : {&members.hosts, &members.gpus}) {
            for (ShareSequence& sequence : *sequences)
                std::ranges::for_each(sequence, visit);
        }
    };
    std::uint32_t count = 0;
    if (communicator.self) {
        visitShares([&](CollectiveShare& share) { share.instance = count++; });
    } else {
        pairHostCollectives(definitions, members.hosts, count);
        pairKernelCollectives(definitions, communicator.name != unknownNcclGroup, members.gpus, count);
    }
    // Each instance's entry serves as its write position, and so ends up as the start of the next.
    std::vector<std::size_t>& firsts = result.firsts;
    firsts.resize(std::size_t{count} + 2);
    visitShares([&](const CollectiveShare& share) { ++firsts[share.instance + 2]; });
    std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
    result.shares.resize(firsts.back());
    visitShares([&](const CollectiveShare& share) { result.shares[firsts[share.instance + 1]++] = share; });
    firsts.pop_back();
}

} // namespace

std::vector<CommunicatorInstances> matchCollectives(const Index& index, CommunicatorId only,
                                                    const std::stop_token& stop)
{
    std::vector<bool> wanted(index.definitions().communicators.size(), only == CommunicatorId::None);
    if (only != CommunicatorId::None)
        wanted.at(indexOf(only)) = true;
    return matchCollectives(index, wanted, stop);
}

std::vector<CommunicatorInstances> matchCollectives(const Index& index, const std::vector<bool>& wanted,
                                                    const std::stop_token& stop)
{
    const Definitions& definitions = index.definitions();
    std::vector<SequencesOfProcess> processes(definitions.processes.size());
    const QueryProgress progress(stop, processes.size());
    tbb::parallel_for(std::size_t{0}, processes.size(), [&](std::size_t rank) {
        progress.advance();
        processes[rank] = collectiveSequencesOf(index, static_cast<ProcessId>(rank), wanted);
    });
    std::map<std::uint64_t, CommunicatorMembers> communicators;
    for (SequencesOfProcess& process : processes) {
        for (auto& [key, sequence] : process) {
            CommunicatorMembers& members = communicators[key.first];
            (key.second == hostMember ? members.hosts : members.gpus).push_back(std::move(sequence));
        }
    }
    std::vector<CommunicatorInstances> results;
    results.reserve(communicators.size());
    for (const auto& entry : communicators)
        results.push_back({static_cast<CommunicatorId>(entry.first)});
    tbb::parallel_for(std::size_t{0}, results.size(), [&](std::size_t i) {
        throwIfStopped(stop);
        matchCommunicator(definitions, std::move(communicators.at(indexOf(results[i].communicator))), results[i]);
    });
    return results;
}

CollectiveRow collectiveRowOf(const Index& index, const CollectiveShare& share)
{
    const LocationLayout& layout = index[share.location];
    return share.row < layout.collectives.size
        ? index.read(layout.collectives)[share.row]
        : index.read(layout.adoptedCollectives)[share.row - layout.collectives.size];
}

// Those with a count for each member are left out, since a count may be zero.
bool waitsForAllMembers(std::string_view operation)
{
    return operation == "allreduce" || operation == "barrier" || operation == "allgather" || operation == "alltoall"
        || operation == "reduce_scatter" || operation == "reduce_scatter_block";
}

} // namespace warpline
