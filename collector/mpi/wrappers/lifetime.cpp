#include "collector/mpi/wrappers/lifetime.h"

#include "collector/mpi/wrappers/clock_alignment.h"
#include "collector/mpi/wrappers/communicators.h"
#include "collector/mpi/wrappers/hash.h"
#include "collector/mpi/wrappers/roll_call.h"
#include "collector/mpi/wrappers/skipped.h"

#include <unistd.h>

#include <optional>

namespace warpline::mpi {

void initialise(Call& call, int*, char***, int, int*)
{
    const collector::OwnWork ownWork;
    if (world)
        return plain(call);
    auto& rollCall = lasting<RollCall>();
    rollCall.answer();
    if (!call.run())
        return;

    int rank = 0;
    int size = 0;
    int threadLevel = MPI_THREAD_MULTIPLE;
    PMPI(Comm_rank)(MPI_COMM_WORLD, &rank);
    PMPI(Comm_size)(MPI_COMM_WORLD, &size);
    PMPI(Query_thread)(&threadLevel);
    TableLock::isNeeded = threadLevel == MPI_THREAD_MULTIPLE;
    const std::uint64_t job = size == 1 ? mix(mix(collector::clockDomain(), getpid()), call.start()) : rollCall.job();
    collector::appendDefinition(
        journal::Rank{journal::headOf<journal::Rank>(rank), static_cast<std::uint64_t>(size), job});

    if (size == 1 || rollCall.isComplete(size)) {
        lasting<std::optional<ClockAlignment>>().emplace(rank, size).measure();
        if (rank == 0)
            rollCall.clear();
    } else {
        collector::note(
            journal::NoteKind::Unavailable,
            "Clock offsets between hosts were not measured, because not every MPI rank is known to be recorded.");
    }
    addPredefinedCommunicators();
    call.extend();
}

void finalise(Call& call)
{
    journalSkipped();
    const collector::OwnWork ownWork;
    if (auto& alignment = lasting<std::optional<ClockAlignment>>()) {
        alignment->measure();
        alignment->release();
        alignment.reset();
    }
    call.run();
}

} // namespace warpline::mpi
