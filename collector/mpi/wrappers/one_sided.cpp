#include "collector/mpi/wrappers/one_sided.h"

#include <map>

namespace warpline::mpi {
namespace {

struct Window {
    std::uint32_t id = 0;
    std::multimap<int, std::uint64_t> transfers; ///< The requests that are under way, by target.
};

using Windows = std::unordered_map<MPI_Win, Window>;

/// Further transfers of an epoch are shown as ending with their call.
constexpr std::size_t mostOpenTransfers = 1 << 16;

void withWindow(MPI_Win handle, auto use)
{
    const TableLock lock;
    if (const auto found = lasting<Windows>().find(handle); found != lasting<Windows>().end())
        use(found->second);
}

bool appendAction(std::uint32_t window, std::uint64_t time, journal::MpiWindowAction action,
                  int target = journal::mpiAny, Traffic traffic = {}, std::uint64_t request = 0)
{
    return append<journal::MpiOneSided>(window, time, action, target, traffic.sent, traffic.received, request);
}

void endTransfers(Window& window, std::uint64_t time, int target)
{
    auto& transfers = window.transfers;
    const auto range
        = target == journal::mpiAny ? std::pair(transfers.begin(), transfers.end()) : transfers.equal_range(target);
    for (auto transfer = range.first; transfer != range.second; ++transfer)
        appendAction(window.id, time, Complete, transfer->first, {}, transfer->second);
    transfers.erase(range.first, range.second);
}

void synchronise(Call& call, MPI_Win handle, int target, bool unlocks)
{
    if (!call.run())
        return;
    withWindow(handle, [&](Window& window) {
        endTransfers(window, call.end(), target);
        if (unlocks)
            appendAction(window.id, call.end(), Unlock, target);
    });
}

void acquire(Call& call, MPI_Win handle, int target, journal::MpiWindowAction action)
{
    if (call.run())
        withWindow(handle, [&](Window& window) { appendAction(window.id, call.start(), action, target); });
}

} // namespace

void createDynamicWindow(Call& call, MPI_Info, MPI_Comm handle, MPI_Win* window)
{
    Communicator* on = findCommunicator(handle);
    if (!call.run() || !on)
        return;
    const std::uint32_t id = newObjectId();
    using journal::MpiWindow;
    collector::appendDefinition(MpiWindow{journal::headOf<MpiWindow>(id), on->childKey(MpiWindow::kind), on->id});
    appendAction(id, call.end(), Create);
    const TableLock lock;
    lasting<Windows>()[*window] = {id};
}

void createWindow(Call& call, void*, MPI_Aint, MPI_Aint, MPI_Info info, MPI_Comm handle, MPI_Win* window)
{
    createDynamicWindow(call, info, handle, window);
}

void allocateWindow(Call& call, MPI_Aint, MPI_Aint, MPI_Info info, MPI_Comm handle, void*, MPI_Win* window)
{
    createDynamicWindow(call, info, handle, window);
}

void freeWindow(Call& call, MPI_Win* window)
{
    if (window) {
        withWindow(*window, [&](Window& known) {
            endTransfers(known, call.start(), journal::mpiAny);
            appendAction(known.id, call.start(), Destroy);
            lasting<Windows>().erase(*window);
        });
    }
    call.run();
}

void nameWindow(Call& call, MPI_Win window, const char* name)
{
    if (call.run())
        withWindow(window, [&](Window& known) { nameObject(known.id, name); });
}

void fence(Call& call, int, MPI_Win window)
{
    bool isRecorded = false;
    withWindow(window, [&](Window& known) { isRecorded = appendAction(known.id, call.start(), FenceBegin); });
    call.run();
    withWindow(window, [&](Window& known) {
        endTransfers(known, call.end(), journal::mpiAny);
        if (isRecorded)
            appendAction(known.id, call.end(), FenceEnd);
    });
}

void lockTarget(Call& call, int type, int target, int, MPI_Win window)
{
    if (target < 0)
        return plain(call);
    acquire(call, window, target, type == MPI_LOCK_EXCLUSIVE ? LockExclusive : LockShared);
}

void lockAll(Call& call, int, MPI_Win window)
{
    acquire(call, window, journal::mpiAny, LockShared);
}

void unlockTarget(Call& call, int target, MPI_Win window)
{
    if (target < 0)
        return plain(call);
    synchronise(call, window, target, true);
}

void unlockAll(Call& call, MPI_Win window)
{
    synchronise(call, window, journal::mpiAny, true);
}

void flushTarget(Call& call, int target, MPI_Win window)
{
    if (target < 0)
        return plain(call);
    synchronise(call, window, target, false);
}

void flushAll(Call& call, MPI_Win window)
{
    synchronise(call, window, journal::mpiAny, false);
}

void runTransfer(Call& call, journal::MpiWindowAction action, MPI_Win window, int target, Traffic traffic,
                 const MPI_Request* request)
{
    if (!call.run() || target < 0)
        return;
    withWindow(window, [&](Window& known) {
        Operation operation{.type = Operation::Type::OneSided,
                            .channel = {known.id, target},
                            .isActive = true,
                            .isRecorded = true,
                            .request = newRequestId()};
        if (!appendAction(known.id, call.start(), action, target, traffic, operation.request))
            return;
        if (request)
            addRequest(*request, operation);
        else if (known.transfers.size() < mostOpenTransfers)
            known.transfers.emplace(target, operation.request);
        else
            operation.end(call.end(), nullptr);
    });
}

} // namespace warpline::mpi
