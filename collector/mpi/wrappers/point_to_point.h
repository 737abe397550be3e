// The handlers of sends, receives and matched probes. Counts are 64 bits wide, so the large forms share them.
#pragma once

#include "collector/mpi/wrappers/requests.h"

#include <optional>

namespace warpline::mpi {

enum Lifetime { Once, Persistent };

[[gnu::always_inline]] inline void recordSend(const Call& call, const Communicator* on, std::int64_t count,
                                              MPI_Datatype type, int peer, int tag)
{
    if (on && on->hasPeer(peer) && tag >= 0)
        recordBlockingEnd<journal::MpiSend>(journal::MpiSide::Send, call.start(), {on->id, peer, tag},
                                            bytesOf(count, type));
}

[[gnu::always_inline]] inline void runAndRecordReceive(Call& call, const Communicator* on, MPI_Status*& status)
{
    const OwnStatus own(status);
    const std::uint32_t id = on ? on->id : 0; // Another thread may free the communicator while this one waits.
    if (!call.run()) {
        int errorClass = 0;
        PMPI(Error_class)(call.result(), &errorClass);
        if (errorClass != MPI_ERR_TRUNCATE) // That error uses up a message.
            return;
    }
    if (id != 0 && status->MPI_SOURCE >= 0)
        recordBlockingEnd<journal::MpiReceive>(journal::MpiSide::Receive, call.end(),
                                               {id, status->MPI_SOURCE, status->MPI_TAG}, bytesIn(*status));
}

/// Nothing for MPI_PROC_NULL or an unknown communicator.
std::optional<Operation> receiveOperation(MPI_Comm handle, int source, int tag);

inline void send(Call& call, const void*, std::int64_t count, MPI_Datatype type, int peer, int tag, MPI_Comm handle)
{
    recordSend(call, findCommunicator(handle), count, type, peer, tag);
    call.run();
}

inline void receive(Call& call, void*, std::int64_t, MPI_Datatype, int, int, MPI_Comm handle, MPI_Status*& status)
{
    runAndRecordReceive(call, findCommunicator(handle), status);
}

template <Lifetime Life>
void postSend(Call& call, const void*, std::int64_t count, MPI_Datatype type, int peer, int tag, MPI_Comm handle,
              MPI_Request* request)
{
    const Communicator* on = findCommunicator(handle);
    if (!on || !on->hasPeer(peer))
        return plain(call);
    post(call,
         {.type = Operation::Type::Send,
          .channel = {on->id, peer, tag},
          .sent = bytesOf(count, type),
          .isPersistent = Life == Persistent},
         request);
}

template <Lifetime Life>
void postReceive(Call& call, void*, std::int64_t, MPI_Datatype, int source, int tag, MPI_Comm handle,
                 MPI_Request* request)
{
    std::optional<Operation> operation = receiveOperation(handle, source, tag);
    if (!operation)
        return plain(call);
    operation->isPersistent = Life == Persistent;
    post(call, *operation, request);
}

void exchange(Call& call, const void*, std::int64_t sendCount, MPI_Datatype sendType, int peer, int sendTag, void*,
              std::int64_t, MPI_Datatype, int, int, MPI_Comm handle, MPI_Status*& status);
void exchange(Call& call, const void*, std::int64_t sendCount, MPI_Datatype sendType, int peer, int sendTag, void*,
              std::int64_t count, MPI_Datatype type, int source, int tag, MPI_Comm handle, MPI_Request* request);

void exchangeInPlace(Call& call, void* buffer, std::int64_t count, MPI_Datatype type, int peer, int sendTag, int source,
                     int tag, MPI_Comm handle, auto& outcome)
{
    exchange(call, buffer, count, type, peer, sendTag, buffer, count, type, source, tag, handle, outcome);
}

/// A matched probe takes the message's place in the order of receives, so it is recorded as posting one.
void probeMatched(Call& call, int source, int tag, MPI_Comm handle, MPI_Message* message, MPI_Status*& status);
void tryProbeMatched(Call& call, int, int, MPI_Comm handle, const int* flag, MPI_Message* message, MPI_Status*& status);
void receiveMatched(Call& call, void*, std::int64_t, MPI_Datatype, MPI_Message* message, MPI_Status*& status);
void postMatched(Call& call, void*, std::int64_t, MPI_Datatype, MPI_Message* message, MPI_Request* request);

} // namespace warpline::mpi
