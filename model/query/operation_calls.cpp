#include "model/query/operation_calls.h"

#include "model/index/lane.h"
#include "model/query/call_filter.h"
#include "model/query/forwarding.h"
#include "model/query/instance_sieve.h"
#include "model/query/query_progress.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <map>

namespace warpline {
namespace {

std::array<Table<CollectiveRow>, 2> collectiveTablesIn(const LocationLayout& layout)
{
    return {layout.collectives, layout.adoptedCollectives};
}

std::array<Table<IoRow>, 1> ioTablesIn(const LocationLayout& layout)
{
    return {layout.io};
}

CollectiveKey keyOfCollectiveRow(const CollectiveRow& row)
{
    return {static_cast<StringId>(row.operation), static_cast<CommunicatorId>(row.communicator)};
}

IoSelector selectorOfIoRow(const IoRow& row)
{
    return {static_cast<StringId>(row.file), static_cast<StringId>(row.operation)};
}

template <class TablesIn>
bool anyLocationHasRows(const Trace& trace, TablesIn tablesIn)
{
    return std::ranges::any_of(matchingLocations(trace.definitions(), {}), [&](LocationId location) {
        return std::ranges::any_of(tablesIn(trace.index()[location]), [](const auto& table) { return table.size > 0; });
    });
}

template <class Row, class TablesIn, class Wanted>
Listing listCallsOfRows(const Trace& trace, const Scope& scope, const std::stop_token& stop, TablesIn tablesIn,
                        Wanted wanted)
{
    const Index& index = trace.index();
    const CallFilter filter(trace.definitions(), scope.filter);
    const std::vector<LocationId> locations = matchingLocations(trace.definitions(), scope.filter);
    const QueryProgress progress(stop, locations.size());
    InstanceSieve sieve;
    tbb::parallel_for_each(locations, [&](LocationId location) {
        progress.advance();
        const Lane lane(index, {location, 0});
        InstanceSieve::Part& part = sieve.local();
        // By call. One that has returned gets no further rows, so this holds little more than the open calls.
        std::map<std::uint64_t, InstanceSieve::Entry> pending;
        const auto add = [&](std::uint64_t number, const Row& row) {
            if (number % pageSize == 0)
                throwIfStopped(stop);
            const Nanoseconds start(row.end - row.duration);
            const Nanoseconds duration(row.duration);
            if (row.call1 == 0 || !scope.range.contains(start) || !wanted(row)
                || !filter.keepsInside(lane, row.call1, duration))
                return;
            const InstanceSieve::Entry own{start, duration, CallId{{location, 0}, row.call1 - 1}};
            InstanceSieve::Entry& entry = pending.try_emplace(row.call1, own).first->second;
            entry.start = std::min(entry.start, start);
            entry.duration = std::max(entry.duration, duration);
        };
        const auto release = [&](std::uint64_t before) {
            std::erase_if(pending, [&](const auto& entry) {
                const bool over = before == UINT64_MAX || lane.times[lane.closing(entry.first - 1)] < before;
                if (over)
                    part.add(entry.second);
                return over;
            });
        };
        // All tables ascend by their ends, and advance together in steps of the first.
        const auto tables = tablesIn(index[location]);
        const ColumnReader ends = index.read(tables[0]).column(&Row::end);
        std::uint64_t from = storedTime(scope.range.from);
        for (std::uint64_t step = ends.lowerBound(from) + pageSize; from != UINT64_MAX; step += pageSize) {
            const std::uint64_t to = step < ends.size() ? ends[step] : UINT64_MAX;
            for (const Table<Row>& table : tables) {
                const TableReader<Row> rows = index.read(table);
                rows.scan(rows.column(&Row::end).lowerBound(from), rows.column(&Row::end).lowerBound(to), add);
            }
            release(to);
            from = to;
        }
    });
    return sieve.finish();
}

template <class Row, class TablesIn, class Key>
std::vector<Key> keysOfRowsEndingIn(const Trace& trace, const Call& call, TablesIn tablesIn, Key (*keyOf)(const Row&))
{
    constexpr std::uint64_t mostLookedAt = 4096;
    std::vector<Key> keys;
    if (call.id.lane.number != 0)
        return keys;
    for (const Table<Row>& table : tablesIn(trace.index()[call.id.lane.location])) {
        const TableReader<Row> rows = trace.index().read(table);
        const auto span = rowsIn(rows.column(&Row::end), {call.start, call.end + Nanoseconds{1}});
        rows.scan(span.first, std::min(span.second, span.first + mostLookedAt), [&](std::uint64_t, const Row& row) {
            if (row.call1 == call.id.record + 1 && std::ranges::count(keys, keyOf(row)) == 0)
                keys.push_back(keyOf(row));
        });
    }
    return keys;
}

} // namespace

bool hasCollectiveRecords(const Trace& trace)
{
    if (trace.isRemote())
        return askServer(hasCollectiveRecords, trace);
    return anyLocationHasRows(trace, collectiveTablesIn);
}

bool hasIoRecords(const Trace& trace)
{
    if (trace.isRemote())
        return askServer(hasIoRecords, trace);
    return anyLocationHasRows(trace, ioTablesIn);
}

Listing listCollectiveCalls(const Trace& trace, const Scope& scope, CollectiveKey key, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(listCollectiveCalls, trace, scope, key, stop);
    if (!matchingCommunicators(trace.definitions(), scope.filter).at(indexOf(key.communicator)))
        return {};
    return listCallsOfRows<CollectiveRow>(trace, scope, stop, collectiveTablesIn,
                                          [&](const CollectiveRow& row) { return keyOfCollectiveRow(row) == key; });
}

Listing listIoCalls(const Trace& trace, const Scope& scope, const IoSelector& selector, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(listIoCalls, trace, scope, selector, stop);
    return listCallsOfRows<IoRow>(trace, scope, stop, ioTablesIn, [&](const IoRow& row) {
        const IoSelector own = selectorOfIoRow(row);
        return (!selector.file || selector.file == own.file)
            && (!selector.operation || selector.operation == own.operation);
    });
}

std::vector<CollectiveKey> collectivesEndingIn(const Trace& trace, const Call& call)
{
    if (trace.isRemote())
        return askServer(collectivesEndingIn, trace, call);
    return keysOfRowsEndingIn(trace, call, collectiveTablesIn, keyOfCollectiveRow);
}

std::vector<IoSelector> ioEndingIn(const Trace& trace, const Call& call)
{
    if (trace.isRemote())
        return askServer(ioEndingIn, trace, call);
    return keysOfRowsEndingIn(trace, call, ioTablesIn, selectorOfIoRow);
}

} // namespace warpline
