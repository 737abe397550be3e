#include "model/query/launched_work.h"

#include "model/index/lane.h"
#include "model/query/forwarding.h"
#include "model/query/operation_reader.h"
#include "model/trace/names.h"

#include <map>

namespace warpline {
namespace {

/// Of the records of a thread's first lane from `first` up to `last`.
void addLaunchedWork(const Index& index, LocationId thread, std::pair<std::uint64_t, std::uint64_t> records,
                     std::size_t limit, const std::stop_token& stop, LaunchedWork& work)
{
    const auto launched = index.read(index[thread].launched);
    const ColumnReader& calls = launched.column(&LaunchedRow::call1);
    std::map<std::uint64_t, OperationReader> streams;
    const std::size_t room = work.first.size() + limit;
    const auto add = [&](std::uint64_t number, const LaunchedRow& row) {
        if (number % pageSize == 0)
            throwIfStopped(stop);
        const OperationReader& stream
            = streams.try_emplace(row.stream, index, static_cast<LocationId>(row.stream)).first->second;
        if (stream.rows.column(&OperationRow::kind)[row.operation] == indexOf(OperationKind::Other))
            return;
        ++work.count;
        work.total += Nanoseconds(stream.rows.column(&OperationRow::duration)[row.operation]);
        if (work.first.size() < room)
            work.first.push_back(stream.operation(row.operation, stream.rows[row.operation]));
    };
    launched.scan(calls.lowerBound(records.first + 1), calls.lowerBound(records.second + 1), add);
}

} // namespace

LaunchedWork queryLaunchedWork(const Trace& trace, CallId id, std::size_t limit, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryLaunchedWork, trace, id, limit, stop);
    const Index& index = trace.index();
    const Location& location = trace.definitions()[id.lane.location];
    const Call call = queryCall(trace, id);
    const auto recordsMeanwhile = [&](LocationId thread) {
        return rowsIn(Lane(index, {thread}).times, {call.start, call.end});
    };
    LaunchedWork work;
    if (location.name.starts_with(freeRangesRow)) {
        const auto threads = index.locationsOf(location.process);
        for (std::size_t i = threads.first; i < threads.second; ++i) {
            const auto thread = static_cast<LocationId>(i);
            addLaunchedWork(index, thread, recordsMeanwhile(thread), limit, stop, work);
        }
        std::ranges::stable_sort(work.first, {}, &Operation::launchTime);
        work.first.resize(std::min(work.first.size(), limit));
    } else {
        const auto records = id.lane.number == 0 ? std::pair(id.record, Lane(index, id.lane).closing(id.record))
                                                 : recordsMeanwhile(id.lane.location);
        addLaunchedWork(index, id.lane.location, records, limit, stop, work);
    }
    return work;
}

} // namespace warpline
