#include "collector/mpi/wrappers/requests.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory_resource>

namespace warpline::mpi {
namespace {

/// A handle can be in here several times. Both MPIs give all sends that completed at once the same one, and another
/// thread may be given a handle again before the thread that completed it has got here.
struct RequestTable {
    using Entries = std::pmr::map<std::pair<MPI_Request, std::uint64_t>, Operation>;

    std::pmr::unsynchronized_pool_resource pool;
    Entries entries{&pool};
    std::atomic<std::uint64_t> nextSerial = 0;

    /// What the handle meant to a call that began when `serial` was next.
    Entries::iterator find(MPI_Request handle, std::uint64_t serial)
    {
        auto newest = entries.lower_bound({handle, serial});
        if (newest == entries.begin() || (--newest)->first.first != handle)
            return entries.end();
        if (newest->second.type != Operation::Type::Send || newest->second.isPersistent)
            return newest;
        const auto oldest = entries.lower_bound({handle, 0});
        return oldest->second.type == Operation::Type::Send && !oldest->second.isPersistent ? oldest : newest;
    }
};

/// On the stack unless there are many.
template <class Item>
class ScratchArray {
public:
    Item* reserve(int count)
    {
        if (count <= static_cast<int>(m_few.size()))
            return m_few.data();
        m_many.resize(count);
        return m_many.data();
    }

private:
    std::array<Item, 64> m_few;
    std::vector<Item> m_many;
};

/// Keeps the handles, which MPI overwrites as it completes them.
class Completion {
public:
    Completion(Call& call, int count, const MPI_Request* requests)
        : m_call(call)
        , m_count(requests ? std::max(count, 0) : 0)
        , m_requests(requests)
        , m_handles(m_storage.reserve(m_count))
    {
        std::copy_n(requests, m_count, m_handles);
    }

    /// For a call with one status. `index` says which request it is about.
    void runForOne(const int* index, const int* flag, const MPI_Status* status)
    {
        if (!m_call.run())
            endFailed();
        else if (!flag || *flag)
            end(index ? *index : 0, status);
    }

    /// Returns whether the statuses are filled in.
    bool runForMany(MPI_Status*& statuses)
    {
        if (statuses == MPI_STATUSES_IGNORE)
            statuses = m_statuses.reserve(m_count);
        if (m_call.run() || m_call.result() == MPI_ERR_IN_STATUS)
            return true;
        endFailed();
        return false;
    }

    void endOneOfMany(int index, const MPI_Status& status)
    {
        if (m_call.result() == MPI_SUCCESS || status.MPI_ERROR == MPI_SUCCESS)
            end(index, &status);
        else if (status.MPI_ERROR != MPI_ERR_PENDING)
            end(index, nullptr);
    }

    void end(int index, const MPI_Status* status)
    {
        if (index < 0 || index >= m_count)
            return;
        const TableLock lock;
        auto& table = lasting<RequestTable>();
        const auto entry = table.find(m_handles[index], m_serial);
        if (entry == table.entries.end())
            return;
        entry->second.end(m_call.end(), status);
        if (!entry->second.isPersistent || m_requests[index] == MPI_REQUEST_NULL)
            table.entries.erase(entry);
    }

private:
    void endFailed()
    {
        for (int i = 0; i < m_count; ++i) {
            if (m_requests[i] != m_handles[i])
                end(i, nullptr);
        }
    }

    Call& m_call;
    int m_count;
    const MPI_Request* m_requests;
    ScratchArray<MPI_Request> m_storage;
    ScratchArray<MPI_Status> m_statuses;
    MPI_Request* m_handles;
    std::uint64_t m_serial = lasting<RequestTable>().nextSerial.load(std::memory_order_relaxed);
};

} // namespace

void addRequest(MPI_Request handle, const Operation& operation)
{
    const TableLock lock;
    auto& table = lasting<RequestTable>();
    const std::uint64_t serial = table.nextSerial.load(std::memory_order_relaxed);
    table.nextSerial.store(serial + 1, std::memory_order_relaxed);
    table.entries.try_emplace({handle, serial}, operation);
}

void post(Call& call, Operation operation, const MPI_Request* request)
{
    if (!call.run())
        return;
    if (!operation.isPersistent)
        operation.begin(call.start());
    addRequest(*request, operation);
}

void startOne(Call& call, MPI_Request* request)
{
    startAll(call, 1, request);
}

void startAll(Call& call, int count, MPI_Request* requests)
{
    if (!requests)
        return plain(call);
    // Open MPI replaces the handle of a buffered send that is still under way.
    ScratchArray<MPI_Request> storage;
    MPI_Request* before = storage.reserve(count);
    std::copy_n(requests, count, before);
    auto& table = lasting<RequestTable>();
    const std::uint64_t serial = table.nextSerial;
    if (!call.run())
        return;
    const TableLock lock;
    for (int i = 0; i < count; ++i) {
        const auto entry = table.find(before[i], serial);
        if (entry == table.entries.end() || !entry->second.isPersistent)
            continue;
        entry->second.begin(call.start());
        if (requests[i] != before[i]) {
            addRequest(requests[i], entry->second);
            table.entries.erase(entry);
        }
    }
}

void freeRequest(Call& call, MPI_Request* request)
{
    Completion(call, 1, request).runForOne(nullptr, nullptr, nullptr);
}

void waitOne(Call& call, MPI_Request* request, MPI_Status*& status)
{
    testAny(call, 1, request, nullptr, nullptr, status);
}

void testOne(Call& call, MPI_Request* request, const int* flag, MPI_Status*& status)
{
    testAny(call, 1, request, nullptr, flag, status);
}

void waitAny(Call& call, int count, MPI_Request* requests, const int* index, MPI_Status*& status)
{
    testAny(call, count, requests, index, nullptr, status);
}

void testAny(Call& call, int count, MPI_Request* requests, const int* index, const int* flag, MPI_Status*& status)
{
    const OwnStatus own(status);
    Completion(call, count, requests).runForOne(index, flag, status);
}

void waitAll(Call& call, int count, MPI_Request* requests, MPI_Status*& statuses)
{
    testAll(call, count, requests, nullptr, statuses);
}

void testAll(Call& call, int count, MPI_Request* requests, const int* flag, MPI_Status*& statuses)
{
    Completion completion(call, count, requests);
    if (!completion.runForMany(statuses) || (flag && !*flag && call.result() == MPI_SUCCESS))
        return;
    for (int i = 0; i < count; ++i)
        completion.endOneOfMany(i, statuses[i]);
}

void completeSome(Call& call, int count, MPI_Request* requests, const int* done, const int* indices,
                  MPI_Status*& statuses)
{
    Completion completion(call, count, requests);
    if (!completion.runForMany(statuses))
        return;
    for (int i = 0; i < *done; ++i) // MPI_UNDEFINED is negative.
        completion.endOneOfMany(indices[i], statuses[i]);
}

} // namespace warpline::mpi
