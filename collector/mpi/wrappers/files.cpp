#include "collector/mpi/wrappers/files.h"

namespace warpline::mpi {
namespace {

struct OpenFile {
    std::uint32_t id = 0;
    Operation split; ///< MPI allows one at a time.
};

using OpenFiles = std::unordered_map<MPI_File, OpenFile>;

OpenFile* findFile(MPI_File handle)
{
    const TableLock lock;
    const auto found = lasting<OpenFiles>().find(handle);
    return found == lasting<OpenFiles>().end() ? nullptr : &found->second;
}

bool appendAccess(std::uint32_t file, std::uint64_t time, journal::MpiFileAction action, std::uint32_t flags = 0,
                  std::uint64_t bytes = 0, std::uint64_t request = 0)
{
    return append<journal::MpiFileAccess>(file, time, action, flags, bytes, request);
}

Operation beginFileTransfer(const Call& call, const FileTransfer& transfer)
{
    const OpenFile* file = findFile(transfer.file);
    if (!file)
        return {};
    Operation operation{
        .type = Operation::Type::File, .channel = {file->id}, .isActive = true, .request = newRequestId()};
    operation.isRecorded
        = appendAccess(file->id, call.start(), transfer.action, transfer.flags, transfer.bytes, operation.request);
    return operation;
}

/// What it returns is active if the transfer is under way and recorded.
Operation issueFileTransfer(Call& call, FileTransfer transfer)
{
    transfer.flags |= journal::mpiFileNonBlocking;
    Operation operation = beginFileTransfer(call, transfer);
    if (call.run() && operation.isRecorded)
        appendAccess(operation.channel.communicator, call.end(), journal::MpiFileAction::Issued, 0, 0,
                     operation.request);
    else
        operation.end(call.end(), nullptr);
    return operation;
}

} // namespace

void openFile(Call& call, MPI_Comm handle, const char* name, int mode, MPI_Info, MPI_File* file)
{
    Communicator* on = findCommunicator(handle);
    if (!call.run() || !on)
        return;
    using namespace journal;
    const std::uint32_t id = newObjectId();
    collector::appendDefinition(MpiFile{headOf<MpiFile>(id), on->childKey(MpiFile::kind), on->id});
    nameObject(id, name);
    const std::uint32_t flags = (mode & MPI_MODE_RDONLY ? mpiFileReadOnly : 0)
        | (mode & MPI_MODE_WRONLY ? mpiFileWriteOnly : 0) | (mode & MPI_MODE_CREATE ? mpiFileCreate : 0);
    appendAccess(id, call.end(), MpiFileAction::Open, flags);
    const TableLock lock;
    lasting<OpenFiles>()[*file] = {id};
}

void closeFile(Call& call, MPI_File* file)
{
    if (const OpenFile* open = file ? findFile(*file) : nullptr) {
        appendAccess(open->id, call.start(), journal::MpiFileAction::Close);
        const TableLock lock;
        lasting<OpenFiles>().erase(*file);
    }
    call.run();
}

void syncFile(Call& call, MPI_File file)
{
    Operation operation = beginFileTransfer(call, {file, journal::MpiFileAction::Flush, Together, 0});
    call.run();
    operation.end(call.end(), nullptr);
}

void runFileTransfer(Call& call, FileTransfer transfer, MPI_Status*& status)
{
    const OwnStatus own(status);
    Operation operation = beginFileTransfer(call, transfer);
    const bool succeeded = call.run();
    operation.end(call.end(), succeeded && transfer.bytes > 0 ? status : nullptr);
}

void runFileTransfer(Call& call, FileTransfer transfer, const MPI_Request* request)
{
    if (const Operation operation = issueFileTransfer(call, transfer); operation.isActive)
        addRequest(*request, operation);
}

void runSplitTransfer(Call& call, FileTransfer transfer)
{
    const Operation operation = issueFileTransfer(call, transfer);
    if (OpenFile* file = findFile(transfer.file); file && operation.isActive)
        file->split = operation;
}

void endSplitAccess(Call& call, MPI_File file, const void*, MPI_Status*& status)
{
    const OwnStatus own(status);
    const bool succeeded = call.run();
    if (OpenFile* open = findFile(file))
        open->split.end(call.end(), succeeded ? status : nullptr);
}

} // namespace warpline::mpi
