#include "collector/mpi/wrappers/point_to_point.h"

namespace warpline::mpi {
namespace {

using MatchedMessages = std::unordered_map<MPI_Message, Operation>;

std::optional<Operation> takeMatched(const MPI_Message* message)
{
    if (!message)
        return {};
    const TableLock lock;
    const auto entry = lasting<MatchedMessages>().extract(*message);
    return entry ? std::optional(entry.mapped()) : std::nullopt;
}

} // namespace

std::optional<Operation> receiveOperation(MPI_Comm handle, int source, int tag)
{
    const Communicator* on = findCommunicator(handle);
    if (!on || (source != MPI_ANY_SOURCE && !on->hasPeer(source)))
        return {};
    return Operation{
        Operation::Type::Receive,
        {on->id, source == MPI_ANY_SOURCE ? journal::mpiAny : source, tag == MPI_ANY_TAG ? journal::mpiAny : tag}};
}

void exchange(Call& call, const void*, std::int64_t sendCount, MPI_Datatype sendType, int peer, int sendTag, void*,
              std::int64_t, MPI_Datatype, int, int, MPI_Comm handle, MPI_Status*& status)
{
    const Communicator* on = findCommunicator(handle);
    recordSend(call, on, sendCount, sendType, peer, sendTag);
    runAndRecordReceive(call, on, status);
}

void exchange(Call& call, const void*, std::int64_t sendCount, MPI_Datatype sendType, int peer, int sendTag, void*,
              std::int64_t count, MPI_Datatype type, int source, int tag, MPI_Comm handle, MPI_Request* request)
{
    recordSend(call, findCommunicator(handle), sendCount, sendType, peer, sendTag);
    std::optional<Operation> operation = receiveOperation(handle, source, tag);
    if (!operation)
        return plain(call);
    operation->hasStatus = false;
    operation->received = bytesOf(count, type);
    post(call, *operation, request);
}

void probeMatched(Call& call, int source, int tag, MPI_Comm handle, MPI_Message* message, MPI_Status*& status)
{
    tryProbeMatched(call, source, tag, handle, nullptr, message, status);
}

void tryProbeMatched(Call& call, int, int, MPI_Comm handle, const int* flag, MPI_Message* message, MPI_Status*& status)
{
    const OwnStatus own(status);
    if (!call.run() || (flag && !*flag) || *message == MPI_MESSAGE_NO_PROC)
        return;
    if (std::optional<Operation> operation = receiveOperation(handle, status->MPI_SOURCE, status->MPI_TAG)) {
        operation->begin(call.end());
        const TableLock lock;
        lasting<MatchedMessages>().insert_or_assign(*message, *operation);
    }
}

void receiveMatched(Call& call, void*, std::int64_t, MPI_Datatype, MPI_Message* message, MPI_Status*& status)
{
    const OwnStatus own(status);
    std::optional<Operation> operation = takeMatched(message);
    const bool succeeded = call.run();
    if (operation)
        operation->end(call.end(), succeeded ? status : nullptr);
}

void postMatched(Call& call, void*, std::int64_t, MPI_Datatype, MPI_Message* message, MPI_Request* request)
{
    const std::optional<Operation> operation = takeMatched(message);
    if (call.run() && operation)
        addRequest(*request, *operation);
}

} // namespace warpline::mpi
