#include "collector/archive/mpi_conversion.h"

#include "collector/archive/mpi_omissions.h"

#include <atomic>

namespace warpline::archive {
namespace {

static_assert(static_cast<int>(journal::MpiOperation::DestroyHandle) == OTF2_COLLECTIVE_OP_DESTROY_HANDLE);

/// Where and when an event goes.
struct MpiEventPlace {
    OTF2_EvtWriter* out;
    OTF2_TimeStamp time;

    void operator()(auto write, auto... fields) const { write(out, nullptr, time, fields...); }
};

void writeMpiMessage(const MpiEventPlace& emit, const journal::MpiSendPosted& end, OTF2_CommRef on)
{
    switch (end.head.kind()) {
    case journal::MpiSend::kind:
        return emit(OTF2_EvtWriter_MpiSend, end.peer, on, end.tag, end.bytes);
    case journal::MpiReceive::kind:
        return emit(OTF2_EvtWriter_MpiRecv, end.peer, on, end.tag, end.bytes);
    case journal::MpiSendPosted::kind:
        return emit(OTF2_EvtWriter_MpiIsend, end.peer, on, end.tag, end.bytes, end.request);
    case journal::MpiSendCompleted::kind:
        return emit(OTF2_EvtWriter_MpiIsendComplete, end.request);
    case journal::MpiReceivePosted::kind:
        return emit(OTF2_EvtWriter_MpiIrecvRequest, end.request);
    case journal::MpiReceiveCompleted::kind:
        return emit(OTF2_EvtWriter_MpiIrecv, end.peer, on, end.tag, end.bytes, end.request);
    default:
        return emit(OTF2_EvtWriter_MpiRequestCancelled, end.request);
    }
}

void writeMpiCollective(const MpiEventPlace& emit, const journal::MpiCollectiveEnd& end, const MpiHandle& on)
{
    if (end.head.kind() == journal::MpiCollectiveBegin::kind) {
        if (end.request == 0)
            return emit(OTF2_EvtWriter_MpiCollectiveBegin);
        return emit(OTF2_EvtWriter_NonBlockingCollectiveRequest, end.request);
    }
    // The journal's special roots are OTF2's, read as signed.
    const bool isRoot = end.root >= journal::mpiRootInThisGroup && (end.root < 0 || on.hasPeer(end.root));
    const std::uint32_t root = isRoot ? end.root : journal::mpiNoRoot;
    const auto operation
        = static_cast<OTF2_CollectiveOp>(std::min(end.operation, journal::MpiOperation::DestroyHandle));
    const OTF2_CommRef communicator = on.object->reference;
    if (end.request == 0)
        return emit(OTF2_EvtWriter_MpiCollectiveEnd, operation, communicator, root, end.sent, end.received);
    emit(OTF2_EvtWriter_NonBlockingCollectiveComplete, operation, communicator, root, end.sent, end.received,
         end.request);
}

void writeMpiOneSided(const MpiEventPlace& emit, const journal::MpiOneSided& event, const MpiHandle& on)
{
    using enum journal::MpiWindowAction;
    if (!on.hasPeer(event.target) && (event.target != journal::mpiAny || event.request != 0))
        return;
    const OTF2_RmaWinRef window = on.object->reference;
    const auto atomic = [&](OTF2_RmaAtomicType type) {
        emit(OTF2_EvtWriter_RmaAtomic, window, event.target, type, event.sent, event.received, event.request);
    };
    constexpr std::uint64_t lock = 0;
    switch (event.action) {
    case Create:
        return emit(OTF2_EvtWriter_RmaWinCreate, window);
    case Destroy:
        return emit(OTF2_EvtWriter_RmaWinDestroy, window);
    case FenceBegin:
        return emit(OTF2_EvtWriter_RmaCollectiveBegin);
    case FenceEnd:
        return emit(OTF2_EvtWriter_RmaCollectiveEnd, OTF2_COLLECTIVE_OP_BARRIER,
                    OTF2_RMA_SYNC_LEVEL_PROCESS | OTF2_RMA_SYNC_LEVEL_MEMORY, window, OTF2_COLLECTIVE_ROOT_NONE, 0, 0);
    case LockShared:
        return emit(OTF2_EvtWriter_RmaRequestLock, window, event.target, lock, OTF2_LOCK_SHARED);
    case LockExclusive:
        return emit(OTF2_EvtWriter_RmaRequestLock, window, event.target, lock, OTF2_LOCK_EXCLUSIVE);
    case Unlock:
        return emit(OTF2_EvtWriter_RmaReleaseLock, window, event.target, lock);
    case Put:
        return emit(OTF2_EvtWriter_RmaPut, window, event.target, event.sent, event.request);
    case Get:
        return emit(OTF2_EvtWriter_RmaGet, window, event.target, event.received, event.request);
    case Accumulate:
        return atomic(OTF2_RMA_ATOMIC_TYPE_ACCUMULATE);
    case FetchAndAccumulate:
        return atomic(OTF2_RMA_ATOMIC_TYPE_FETCH_AND_ACCUMULATE);
    case CompareAndSwap:
        return atomic(OTF2_RMA_ATOMIC_TYPE_COMPARE_AND_SWAP);
    case Complete:
        return emit(OTF2_EvtWriter_RmaOpCompleteNonBlocking, window, event.request);
    }
}

void writeMpiFileAccess(const MpiEventPlace& emit, const journal::MpiFileAccess& event, OTF2_IoHandleRef file)
{
    using enum journal::MpiFileAction;
    const auto flag = [&](std::uint32_t bit, std::uint32_t set, std::uint32_t clear = 0) {
        return event.flags & bit ? set : clear;
    };
    const auto begin = [&](OTF2_IoOperationMode mode) {
        const OTF2_IoOperationFlag flags = flag(journal::mpiFileNonBlocking, OTF2_IO_OPERATION_FLAG_NON_BLOCKING)
            | flag(journal::mpiFileCollective, OTF2_IO_OPERATION_FLAG_COLLECTIVE);
        emit(OTF2_EvtWriter_IoOperationBegin, file, mode, flags, event.bytes, event.request);
    };
    switch (event.action) {
    case Open:
        return emit(
            OTF2_EvtWriter_IoCreateHandle, file,
            flag(journal::mpiFileReadOnly, OTF2_IO_ACCESS_MODE_READ_ONLY,
                 flag(journal::mpiFileWriteOnly, OTF2_IO_ACCESS_MODE_WRITE_ONLY, OTF2_IO_ACCESS_MODE_READ_WRITE)),
            flag(journal::mpiFileCreate, OTF2_IO_CREATION_FLAG_CREATE), OTF2_IO_STATUS_FLAG_NONE);
    case Close:
        return emit(OTF2_EvtWriter_IoDestroyHandle, file);
    case Read:
        return begin(OTF2_IO_OPERATION_MODE_READ);
    case Write:
        return begin(OTF2_IO_OPERATION_MODE_WRITE);
    case Flush:
        return begin(OTF2_IO_OPERATION_MODE_FLUSH);
    case Issued:
        return emit(OTF2_EvtWriter_IoOperationIssued, file, event.request);
    case Complete:
        return emit(OTF2_EvtWriter_IoOperationComplete, file, event.bytes, event.request);
    }
}

} // namespace

struct MpiConversion::State {
    /// A cache line each, because processes are written in parallel.
    struct alignas(64) Counter {
        std::atomic<std::uint64_t> value;
    };

    State(const Recording& recording, Otf2Writer& writer)
        : definitions(recording, writer)
        , omissions(findMpiOmissions(recording, definitions))
        , sends(definitions.ranks())
    {
    }

    MpiDefinitions definitions;
    MpiOmissions omissions;
    std::vector<Counter> sends;
};

MpiConversion::MpiConversion(const Recording& recording, Otf2Writer& writer)
    : m_state(std::make_unique<State>(recording, writer))
{
}

MpiConversion::~MpiConversion() = default;

void MpiConversion::write(std::size_t process, RecordView record, OTF2_EvtWriter* out, OTF2_TimeStamp time) const
{
    using namespace journal;
    const Kind kind = record.kind();
    const Kind definedBy = kind == MpiOneSided::kind ? MpiWindow::kind
        : kind == MpiFileAccess::kind                ? MpiFile::kind
                                                     : MpiCommunicator::kind;
    const MpiHandle* on = m_state->definitions.find(process, record.head().id, definedBy);
    if (!on)
        return;
    const MpiEventPlace emit{out, time};
    const MpiOmissions& omissions = m_state->omissions;

    if (kind >= MpiSend::kind && kind <= MpiCancelled::kind) {
        const auto end = record.as<MpiSendPosted>();
        const bool needsPeer = kind != MpiReceivePosted::kind && kind != MpiCancelled::kind;
        const MpiToken token = kind <= MpiReceive::kind ? tokenOfRecord(record) : tokenOfRequest(end.request);
        if ((needsPeer && !on->hasPeer(end.peer)) || omissions.has(process, token))
            return;
        if (kind == MpiSend::kind || kind == MpiSendPosted::kind)
            m_state->sends[process].value.fetch_add(1, std::memory_order_relaxed);
        writeMpiMessage(emit, end, on->object->reference);
    } else if (kind == MpiCollectiveBegin::kind || kind == MpiCollectiveEnd::kind) {
        if (const auto end = record.as<MpiCollectiveEnd>(); !omissions.collectives.contains({on->object, end.sequence}))
            writeMpiCollective(emit, end, *on);
    } else if (kind == MpiOneSided::kind) {
        writeMpiOneSided(emit, record.as<MpiOneSided>(), *on);
    } else if (kind == MpiFileAccess::kind) {
        if (const auto event = record.as<MpiFileAccess>(); !omissions.has(process, tokenOfRequest(event.request)))
            writeMpiFileAccess(emit, event, on->object->reference);
    }
}

std::uint64_t MpiConversion::messages() const
{
    std::uint64_t total = 0;
    for (const State::Counter& sends : m_state->sends)
        total += sends.value;
    return total;
}

} // namespace warpline::archive
