// The handlers of MPI-IO. Each transfer ends in a count, a type and, unless it is split, a status or a request.
#pragma once

#include "collector/mpi/wrappers/requests.h"

namespace warpline::mpi {

inline constexpr auto Read = journal::MpiFileAction::Read;
inline constexpr auto Write = journal::MpiFileAction::Write;
enum Company : std::uint32_t { Alone = 0, Together = journal::mpiFileCollective };

struct FileTransfer {
    MPI_File file;
    journal::MpiFileAction action;
    std::uint32_t flags;
    std::uint64_t bytes;
};

void openFile(Call& call, MPI_Comm handle, const char* name, int mode, MPI_Info, MPI_File* file);
void closeFile(Call& call, MPI_File* file);
void syncFile(Call& call, MPI_File file);

void runFileTransfer(Call& call, FileTransfer transfer, MPI_Status*& status);
void runFileTransfer(Call& call, FileTransfer transfer, const MPI_Request* request);
void runSplitTransfer(Call& call, FileTransfer transfer);
void endSplitAccess(Call& call, MPI_File file, const void*, MPI_Status*& status);

template <journal::MpiFileAction Action, Company With>
void accessFile(Call& call, MPI_File file, auto&... rest)
{
    runFileTransfer(call, {file, Action, With, bytesOf(fromEnd<2>(rest...), fromEnd<1>(rest...))}, fromEnd(rest...));
}

template <journal::MpiFileAction Action>
void beginSplitAccess(Call& call, MPI_File file, auto&... rest)
{
    runSplitTransfer(call, {file, Action, Together, bytesOf(fromEnd<1>(rest...), fromEnd(rest...))});
}

} // namespace warpline::mpi
