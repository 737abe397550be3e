// The kernels or copies that start in a scope and pass its filter, in parallel. For the queries' own use.
#pragma once

#include "model/query/operation_reader.h"
#include "model/query/row_scanner.h"

namespace warpline {

/// Calls begin() on the thread that takes a location, and then what that returns with each of its operations.
template <class Begin>
void scanOperations(const Trace& trace, const Scope& scope, OperationKind kind, const std::stop_token& stop,
                    Begin&& begin)
{
    const CallFilter filter(trace.definitions(), scope.filter);
    const auto tableOf = [](const LocationLayout& layout) { return layout.operations; };
    scanLocationRows(trace, scope, tableOf, &OperationRow::start, stop, [&](LocationId location) {
        return [&, reader = OperationReader(trace.index(), location),
                visit = begin()](std::uint64_t number, const OperationRow& row) mutable {
            if (row.kind == indexOf(kind) && keepsOperation(filter, row))
                visit(reader.operation(number, row));
        };
    });
}

} // namespace warpline
