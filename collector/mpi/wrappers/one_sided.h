// The handlers of one-sided calls. A transfer ends with its request, or else at the next synchronisation with its
// target.
#pragma once

#include "collector/mpi/wrappers/collectives.h"

namespace warpline::mpi {

using enum journal::MpiWindowAction;

void createDynamicWindow(Call& call, MPI_Info, MPI_Comm handle, MPI_Win* window);
void createWindow(Call& call, void*, MPI_Aint, MPI_Aint, MPI_Info info, MPI_Comm handle, MPI_Win* window);
void allocateWindow(Call& call, MPI_Aint, MPI_Aint, MPI_Info info, MPI_Comm handle, void*, MPI_Win* window);
void freeWindow(Call& call, MPI_Win* window);
void nameWindow(Call& call, MPI_Win window, const char* name);

void fence(Call& call, int, MPI_Win window);
void lockTarget(Call& call, int type, int target, int, MPI_Win window);
void lockAll(Call& call, int, MPI_Win window);
void unlockTarget(Call& call, int target, MPI_Win window);
void unlockAll(Call& call, MPI_Win window);
void flushTarget(Call& call, int target, MPI_Win window);
void flushAll(Call& call, MPI_Win window);

void runTransfer(Call& call, journal::MpiWindowAction action, MPI_Win window, int target, Traffic traffic,
                 const MPI_Request* request = nullptr);

template <journal::MpiWindowAction Action>
void transfer(Call& call, const void*, std::int64_t count, MPI_Datatype type, int target, MPI_Aint, std::int64_t,
              MPI_Datatype, MPI_Win window, const MPI_Request* request = nullptr)
{
    const std::uint64_t bytes = bytesOf(count, type);
    runTransfer(call, Action, window, target, Action == Put ? Traffic{bytes, 0} : Traffic{0, bytes}, request);
}

inline void accumulate(Call& call, const void*, std::int64_t count, MPI_Datatype type, int target, MPI_Aint,
                       std::int64_t, MPI_Datatype, MPI_Op, MPI_Win window, const MPI_Request* request = nullptr)
{
    runTransfer(call, Accumulate, window, target, {bytesOf(count, type), 0}, request);
}

inline void getAccumulate(Call& call, const void*, std::int64_t count, MPI_Datatype type, void*,
                          std::int64_t resultCount, MPI_Datatype resultType, int target, MPI_Aint, std::int64_t,
                          MPI_Datatype, MPI_Op op, MPI_Win window, const MPI_Request* request = nullptr)
{
    const Traffic traffic{op == MPI_NO_OP ? 0 : bytesOf(count, type), bytesOf(resultCount, resultType)};
    runTransfer(call, FetchAndAccumulate, window, target, traffic, request);
}

inline void fetchAndOperate(Call& call, const void*, void*, MPI_Datatype type, int target, MPI_Aint, MPI_Op op,
                            MPI_Win window)
{
    const std::uint64_t bytes = bytesOf(1, type);
    runTransfer(call, FetchAndAccumulate, window, target, {op == MPI_NO_OP ? 0 : bytes, bytes});
}

inline void compareAndSwap(Call& call, const void*, const void*, void*, MPI_Datatype type, int target, MPI_Aint,
                           MPI_Win window)
{
    runTransfer(call, CompareAndSwap, window, target, {bytesOf(2, type), bytesOf(1, type)});
}

} // namespace warpline::mpi
