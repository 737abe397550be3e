#include "collector/mpi/wrappers/clock_alignment.h"

#include "collector/core/recorder.h"

#include <sched.h>

#include <map>

namespace warpline::mpi {
namespace {

constexpr int roundTrips = 20;

/// Yields while it waits: ranks that share a core would otherwise each spin for a whole time slice.
std::uint64_t awaitTime(int source, MPI_Comm on)
{
    std::uint64_t time = 0;
    MPI_Request request{};
    PMPI(Irecv)(&time, sizeof time, MPI_BYTE, source, 0, on, &request);
    for (int done = 0; PMPI(Test)(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;)
        sched_yield();
    return time;
}

std::uint64_t sendTime(int destination, MPI_Comm on)
{
    const std::uint64_t time = collector::now();
    PMPI(Send)(&time, sizeof time, MPI_BYTE, destination, 0, on);
    return time;
}

/// Rank 0 read its clock at some instant of a round trip, so the shortest one bounds the offset best.
void askRankZero(MPI_Comm on, journal::ClockOffset& best)
{
    best.error = UINT64_MAX;
    for (int i = 0; i < roundTrips; ++i) {
        const std::uint64_t asked = sendTime(0, on);
        const std::uint64_t theirs = awaitTime(0, on);
        const std::uint64_t half = (collector::now() - asked) / 2;
        if (half < best.error)
            best = {best.head, asked + half, static_cast<std::int64_t>(theirs - asked - half), half};
    }
}

} // namespace

ClockAlignment::ClockAlignment(int rank, int size)
    : m_rank(rank)
{
    const std::uint64_t own = collector::clockDomain();
    std::vector<std::uint64_t> domains(size);
    // A collective cannot meet the program's messages, and the program has had no chance to start one.
    PMPI(Allgather)(&own, sizeof own, MPI_BYTE, domains.data(), sizeof own, MPI_BYTE, MPI_COMM_WORLD);
    std::map<std::uint64_t, int> leaders;
    for (int other = 0; other < size; ++other) {
        if (leaders.try_emplace(domains[other], other).second && other != 0)
            m_leaders.push_back(other);
    }
    m_ownLeader = leaders[own];
    if (m_leaders.empty())
        return;
    PMPI(Comm_dup)(MPI_COMM_WORLD, &m_everyone);
    PMPI(Comm_split)(m_everyone, m_ownLeader, rank, &m_sameClock);
}

void ClockAlignment::measure() const
{
    journal::ClockOffset offset{journal::headOf<journal::ClockOffset>(), collector::now(), 0, 0};
    if (m_rank == 0) {
        for (const int leader : m_leaders) {
            for (int i = 0; i < roundTrips; ++i) {
                awaitTime(leader, m_everyone);
                sendTime(leader, m_everyone);
            }
        }
    } else if (m_rank == m_ownLeader) {
        askRankZero(m_everyone, offset);
    }
    if (m_ownLeader != 0)
        PMPI(Bcast)(&offset, sizeof offset, MPI_BYTE, 0, m_sameClock);
    collector::appendDefinition(offset);
}

void ClockAlignment::release()
{
    if (m_leaders.empty())
        return;
    PMPI(Comm_free)(&m_sameClock);
    PMPI(Comm_free)(&m_everyone);
}

} // namespace warpline::mpi
