// Reads one table of each location in a scope, in parallel and with progress. For the queries' own use.
#pragma once

#include "model/index/index.h"
#include "model/query/forwarding.h"
#include "model/query/query_progress.h"
#include "model/query/scope.h"
#include "model/query/trace.h"

#include <tbb/parallel_for_each.h>

namespace warpline {

/// For each location of the filter's ranks in the trace's share, calls begin(location) and then what that returns with
/// (number, row), for each row whose ascending column `time` is in the scope's range. `tableOf` picks the table from a
/// LocationLayout.
template <class Row, class TableOf, class Begin>
void scanLocationRows(const Trace& trace, const Scope& scope, TableOf tableOf, std::uint64_t Row::*time,
                      const std::stop_token& stop, Begin&& begin)
{
    struct Span {
        LocationId location;
        std::uint64_t first, last;
    };
    const Index& index = trace.index();
    std::vector<Span> spans;
    std::uint64_t total = 0;
    for (const LocationId location : locationsInShare(trace, scope.filter)) {
        const auto rows = rowsIn(index.read(tableOf(index[location])).column(time), scope.range);
        if (rows.first < rows.second)
            spans.push_back({location, rows.first, rows.second});
        total += rows.second - rows.first;
    }
    const QueryProgress progress(stop, total);
    tbb::parallel_for_each(spans, [&](const Span& span) {
        const TableReader<Row> rows = index.read(tableOf(index[span.location]));
        auto visit = begin(span.location);
        for (std::uint64_t first = span.first; first < span.last; first += pageSize) {
            const std::uint64_t last = std::min(first + pageSize, span.last);
            progress.advance(last - first);
            rows.scan(first, last, visit);
        }
    });
}

} // namespace warpline
