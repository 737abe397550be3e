#include "collector/mpi/wrappers/communicators.h"

#include "collector/mpi/wrappers/call.h"
#include "collector/mpi/wrappers/hash.h"

#include <algorithm>
#include <numeric>

namespace warpline::mpi {
namespace {

using Communicators = std::unordered_map<MPI_Comm, Communicator>;

/// Frees the group.
std::vector<int> worldRanksOf(MPI_Group group)
{
    int size = 0;
    PMPI(Group_size)(group, &size);
    std::vector<int> ranks(size);
    std::iota(ranks.begin(), ranks.end(), 0);
    MPI_Group everyone{};
    PMPI(Comm_group)(MPI_COMM_WORLD, &everyone);
    std::vector<int> translated = ranks;
    // Translating takes quadratic time in Open MPI, and most communicators are copies of the world.
    if (group != everyone)
        PMPI(Group_translate_ranks)(group, size, ranks.data(), everyone, translated.data());
    PMPI(Group_free)(&everyone);
    PMPI(Group_free)(&group);
    return translated;
}

std::uint32_t appendRuns(const std::vector<int>& ranks, std::vector<journal::MpiRankRun>& runs)
{
    const std::size_t before = runs.size();
    for (std::size_t i = 0; i < ranks.size();) {
        journal::MpiRankRun run{ranks[i], 1, i + 1 < ranks.size() ? ranks[i + 1] - ranks[i] : 0};
        for (++i; i < ranks.size() && ranks[i] - ranks[i - 1] == run.stride; ++i)
            ++run.count;
        runs.push_back(run);
    }
    return runs.size() - before;
}

/// keyOf() is given the hash of the members.
Communicator* defineCommunicator(MPI_Comm handle, MPI_Comm like, auto keyOf)
{
    int isInter = 0;
    int rank = 0;
    MPI_Group group{};
    PMPI(Comm_test_inter)(like, &isInter);
    PMPI(Comm_rank)(like, &rank);
    PMPI(Comm_group)(like, &group);
    const std::vector<int> local = worldRanksOf(group);
    std::vector<int> remote;
    if (isInter) {
        PMPI(Comm_remote_group)(like, &group);
        remote = worldRanksOf(group);
    }
    if (std::ranges::count(local, MPI_UNDEFINED) + std::ranges::count(remote, MPI_UNDEFINED) > 0)
        return nullptr;

    // A sum, because the two sides of an intercommunicator see the groups swapped.
    const std::uint64_t key = keyOf(hashOf(local) + hashOf(remote));
    const std::uint32_t id = newObjectId();
    std::vector<journal::MpiRankRun> runs;
    const std::uint32_t localRuns = appendRuns(local, runs);
    const std::uint32_t remoteRuns = appendRuns(remote, runs);
    const std::string_view tail(reinterpret_cast<const char*>(runs.data()), runs.size() * sizeof runs[0]);
    using journal::MpiCommunicator;
    collector::appendDefinition(
        MpiCommunicator{journal::headOf<MpiCommunicator>(id, tail.size()), key, localRuns, remoteRuns}, tail);

    const int size = local.size();
    const int peers = isInter ? remote.size() : size;
    const TableLock lock;
    return &(lasting<Communicators>()[handle] = {id, key, rank, size, peers, isInter != 0});
}

} // namespace

std::uint64_t Communicator::childKey(std::uint64_t members)
{
    const TableLock lock;
    return mix(mix(key, members), children[members]++);
}

void addPredefinedCommunicators()
{
    world = defineCommunicator(MPI_COMM_WORLD, MPI_COMM_WORLD, [](std::uint64_t members) { return members; });
    worldHandle = MPI_COMM_WORLD;
    nameObject(world->id, "MPI_COMM_WORLD");
    const auto selfKey = [](std::uint64_t) { return journal::mpiSelfKey; };
    nameObject(defineCommunicator(MPI_COMM_SELF, MPI_COMM_SELF, selfKey)->id, "MPI_COMM_SELF");
}

void addCommunicator(MPI_Comm handle, MPI_Comm like, Communicator* parent)
{
    removeCommunicator(handle);
    if (world && handle != MPI_COMM_NULL)
        defineCommunicator(handle, like,
                           [&](std::uint64_t members) { return (parent ? parent : world)->childKey(members); });
}

void removeCommunicator(MPI_Comm handle)
{
    const TableLock lock;
    if (handle != worldHandle)
        lasting<Communicators>().erase(handle);
}

Communicator* findDerivedCommunicator(MPI_Comm handle)
{
    const TableLock lock;
    const auto found = lasting<Communicators>().find(handle);
    return found == lasting<Communicators>().end() ? nullptr : &found->second;
}

std::uint32_t newObjectId()
{
    static std::atomic<std::uint32_t> last;
    return ++last;
}

void nameObject(std::uint32_t id, std::string_view name)
{
    collector::appendDefinition(journal::MpiName{journal::headOf<journal::MpiName>(id, name.size()), name.size()},
                                name);
}

} // namespace warpline::mpi
