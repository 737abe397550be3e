#include "model/query/path_scanner.h"

#include "model/query/forwarding.h"
#include "model/query/instance_sieve.h"

#include <tbb/parallel_for_each.h>

#include <unordered_map>

namespace warpline {

LaunchPaths::LaunchPaths(const Index& index, LocationId stream)
    : m_index(index)
    , m_operations(index, stream)
{
}

std::optional<std::uint64_t> LaunchPaths::operationOf(const Call& call)
{
    const auto& rows = m_operations.rows;
    const ColumnReader& starts = rows.column(&OperationRow::start);
    const std::uint64_t start = storedTime(call.start);
    std::uint64_t row = m_nextOperation;
    if (row >= rows.size() || starts[row] != start)
        row = starts.lowerBound(start);
    for (; row < rows.size() && starts[row] == start; ++row) {
        if (rows.column(&OperationRow::call1)[row] == call.id.record + 1
            && rows.column(&OperationRow::lane)[row] == call.id.lane.number) {
            m_nextOperation = row + 1;
            return row;
        }
    }
    return std::nullopt;
}

bool LaunchPaths::moveTo(const Call& call, ScannedPath& path)
{
    const std::optional<std::uint64_t> row = operationOf(call);
    if (row && m_operations.rows.column(&OperationRow::kind)[*row] == indexOf(OperationKind::Other))
        return false;
    const LinkRow link = row && m_operations.links.size() > 0 ? m_operations.links[*row] : LinkRow{};
    const std::optional<CallId> launch = storedCall(link.location1 - 1, link.call1);
    if (launch && launch->lane.location != m_hostLocation) {
        m_hostLocation = launch->lane.location;
        m_host.emplace(m_index, launch->lane);
        m_records.clear();
    }

    // Launches that follow each other share most callers, so the walk ends at the first that is known.
    m_fresh.clear();
    std::size_t shared = m_records.size();
    std::optional<std::uint64_t> record;
    if (launch)
        record = launch->record;
    for (; record; record = m_host->opening(*record)) {
        while (shared > 0 && m_records[shared - 1] > *record)
            --shared;
        if (shared > 0 && m_records[shared - 1] == *record)
            break;
        m_fresh.push_back(*record);
    }
    m_records.resize(record ? shared : 0);
    path.shortenTo(m_records.size());
    for (; !m_fresh.empty(); m_fresh.pop_back()) {
        m_records.push_back(m_fresh.back());
        path.steps.push_back({m_host->functionAfter(m_fresh.back())});
    }
    return true;
}

PathScanner::PathScanner(const Trace& trace, const Scope& scope, PathKind kind, const std::stop_token& stop)
    : m_trace(trace)
    , m_scope(scope)
    , m_kind(kind)
    , m_lanes(lanesOf(trace.definitions(), matchingLocations(trace.definitions(), scope.filter)))
    , m_progress(stop, recordsIn(trace.index(), m_lanes, scope.range))
    , m_kept((kind == PathKind::Stack ? matchingFunctions : drawnFunctions)(trace.definitions(), scope.filter))
{
    std::unordered_map<std::string_view, FunctionId> firstOfName;
    for (const Function& function : trace.definitions().functions) {
        const auto id = static_cast<FunctionId>(m_steps.size());
        const bool byName = kind == PathKind::Stack && function.used;
        m_steps.push_back(byName ? firstOfName.try_emplace(function.name, id).first->second : id);
    }
}

CallPath queryCallPath(const Trace& trace, CallId id)
{
    if (trace.isRemote())
        return askServer(queryCallPath, trace, id);
    const bool onGpu = trace.definitions()[id.lane.location].kind == LocationKind::Stream;
    const Lane lane(trace.index(), id.lane);
    CallPath inner;
    for (std::optional record = id.record; record; record = lane.opening(*record)) {
        inner.push_back({lane.functionAfter(*record), onGpu});
        id.record = *record;
    }
    ScannedPath path;
    if (onGpu)
        LaunchPaths(trace.index(), id.lane.location).moveTo(queryCall(trace, id), path);
    path.steps.insert(path.steps.end(), inner.rbegin(), inner.rend());
    return std::move(path.steps);
}

Instances queryPathInstances(const Trace& trace, const Scope& scope, const CallPath& path, bool anyStart,
                             const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryPathInstances, trace, scope, path, anyStart, stop);
    const PathScanner scanner(trace, scope, PathKind::Launch, stop);
    InstanceSieve found;
    tbb::parallel_for_each(scanner.lanes(), [&](LaneId lane) {
        InstanceSieve::Part& part = found.local();
        scanner.scan(lane, [&](const ScannedPath& at, const Call& call, const PathFigures&) {
            const bool fits = anyStart ? at.steps.size() >= path.size() : at.steps.size() == path.size();
            if (fits && std::equal(path.rbegin(), path.rend(), at.steps.rbegin()))
                part.add({call.start, call.duration(), call.id});
        });
    });
    return found.finish().instances;
}

} // namespace warpline
