#include "model/query/gpu.h"

#include "model/query/forwarding.h"
#include "model/query/kept_calls.h"
#include "model/query/operation_reader.h"
#include "model/query/query_progress.h"

#include <algorithm>

namespace warpline {
namespace {

/// Calls visit(reader, index, row) for each operation of one kind in the scope.
template <class Visit>
void visitOperations(const Trace& trace, const Scope& scope, OperationKind kind, const std::stop_token& stop,
                     Visit&& visit)
{
    const CallFilter filter(trace.definitions(), scope.filter);
    const std::vector<LocationId> locations = matchingLocations(trace.definitions(), scope.filter);
    const QueryProgress progress(stop, locations.size());
    for (const LocationId location : locations) {
        progress.advance();
        const OperationReader reader(trace.index(), location);
        const auto [first, last] = reader.startingIn(scope.range);
        reader.rows.scan(first, last, [&](std::uint64_t index, const OperationRow& row) {
            if (index % pageSize == 0)
                throwIfStopped(stop);
            if (row.kind == indexOf(kind) && keepsOperation(filter, row))
                visit(reader, index, row);
        });
    }
}

} // namespace

std::vector<Operation> queryLaunches(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryLaunches, trace, scope, stop);
    std::vector<Operation> kernels;
    visitOperations(trace, scope, OperationKind::Kernel, stop, [&](const auto& reader, auto index, const auto& row) {
        kernels.push_back(reader.operation(index, row));
    });
    std::ranges::stable_sort(kernels, {}, &Operation::start);
    return kernels;
}

std::vector<LaunchLink> queryKeptLaunchLinks(const Trace& trace, const std::vector<LocationId>& streams,
                                             const Scope& scope, std::size_t limit, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryKeptLaunchLinks, trace, streams, scope, limit, stop);
    const CallFilter filter(trace.definitions(), scope.filter);
    std::vector<LaunchLink> links;
    for (const LocationId stream : streams) {
        const OperationReader reader(trace.index(), stream);
        if (reader.links.size() == 0 || !scope.filter.hasRank(trace.definitions()[stream].process))
            continue;
        const auto [first, last] = reader.startingIn(scope.range);
        for (std::uint64_t index = first; index < last; ++index) {
            if (index % pageSize == 0)
                throwIfStopped(stop);
            if (reader.links.column(&LinkRow::call1)[index] == 0)
                continue;
            const OperationRow row = reader.rows[index];
            if (!keepsOperation(filter, row))
                continue;
            const Operation operation = reader.operation(index, row);
            if (operation.call && operation.launch && operation.launchTime
                && (filter.keepsAll() || filter.keeps(queryCall(trace, *operation.launch))))
                links.push_back({*operation.launch, *operation.call, *operation.launchTime, operation.start});
            if (links.size() > limit)
                return {};
        }
    }
    return links;
}

} // namespace warpline
