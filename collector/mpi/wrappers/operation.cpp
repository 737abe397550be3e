#include "collector/mpi/wrappers/operation.h"

namespace warpline::mpi {

using namespace journal;

std::uint64_t newRequestId()
{
    static std::uint64_t last = 0;
    const TableLock lock;
    return ++last;
}

void Operation::begin(std::uint64_t time, bool blocks)
{
    const std::uint32_t id = channel.communicator;
    request = blocks ? 0 : newRequestId();
    if (type == Type::Collective) {
        Communicator* communicator = findCommunicator(handle);
        if (!communicator || communicator->id != id)
            return;
        position = communicator->collectives++;
        isRecorded = append<MpiCollectiveBegin>(id, time, position, request);
    } else {
        position = lastRecordedEnd.load(std::memory_order_relaxed);
        isRecorded = type == Type::Send
            ? append<MpiSendPosted>(id, time, channel.peer, channel.tag, sent, request)
            : append<MpiReceivePosted>(id, time, channel.peer, channel.tag, received, request);
    }
    isActive = true;
    isCounted = !isRecorded && !collector::isOver(time);
    if (isRecorded)
        markRecorded(time);
    else if (isCounted && type == Type::Collective)
        skipCollective(id, position);
    else if (isCounted && type == Type::Send)
        skipEnd(MpiSide::Send, channel, position);
    else if (isCounted && channel.peer != mpiAny && channel.tag != mpiAny)
        skipEnd(MpiSide::Receive, channel, position); // One with a wildcard is counted once its channel is known.
}

void Operation::end(std::uint64_t time, const MPI_Status* status)
{
    if (!isActive)
        return;
    isActive = false;
    const std::uint32_t id = channel.communicator;
    if (type == Type::Send || type == Type::Receive)
        return endMessage(time, status);
    if (!isRecorded)
        return;
    if (type == Type::OneSided)
        append<MpiOneSided>(id, time, MpiWindowAction::Complete, channel.peer, sent, received, request);
    else if (type == Type::File)
        append<MpiFileAccess>(id, time, MpiFileAction::Complete, 0U, status ? bytesIn(*status) : 0, request);
    else if (!append<MpiCollectiveEnd>(id, time, position, request, collective, channel.peer, sent, received))
        skipCollective(id, position);
}

void Operation::endMessage(std::uint64_t time, const MPI_Status* status)
{
    const bool isSend = type == Type::Send;
    const bool isCancelled = status && hasStatus && wasCancelled(*status);
    Channel actual = channel;
    std::uint64_t bytes = isSend ? sent : received;
    if (!isSend && status && hasStatus && !isCancelled) {
        actual = {channel.communicator, status->MPI_SOURCE, status->MPI_TAG};
        bytes = bytesIn(*status);
    }
    const bool isKnown = actual.peer != mpiAny && actual.tag != mpiAny;

    if (!isRecorded) {
        const bool wasCounted = channel.peer != mpiAny && channel.tag != mpiAny;
        if (isCounted && isKnown && isCancelled == wasCounted)
            skipEnd(isSend ? MpiSide::Send : MpiSide::Receive, actual, position, isCancelled ? -1 : 1);
        // Ends that were posted later may be in the journal already, and their partners depend on this one.
        if (isCounted && lastRecordedEnd != position && hasSkipped)
            journalSkipped();
        return;
    }

    const std::uint32_t id = channel.communicator;
    bool isSeen = true;
    if (isCancelled)
        isSeen = append<MpiCancelled>(id, time, actual.peer, actual.tag, bytes, request);
    else if (isSend)
        append<MpiSendCompleted>(id, time, actual.peer, actual.tag, bytes, request);
    else
        isSeen = status && isKnown && append<MpiReceiveCompleted>(id, time, actual.peer, actual.tag, bytes, request);
    if (!isSeen)
        collector::appendDefinition(MpiUnseenEnd{headOf<MpiUnseenEnd>(isCancelled), request, actual.peer, actual.tag});
}

} // namespace warpline::mpi
