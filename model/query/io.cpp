#include "model/query/io.h"

#include "model/index/lane.h"
#include "model/query/call_filter.h"
#include "model/query/forwarding.h"
#include "model/query/query_progress.h"

#include <map>

namespace warpline {

std::vector<IoStatistics> queryIo(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryIo, trace, scope, stop);
    const Index& index = trace.index();
    const CallFilter filter(trace.definitions(), scope.filter);
    const std::vector<LocationId> locations = matchingLocations(trace.definitions(), scope.filter);
    const QueryProgress progress(stop, locations.size());
    std::map<std::pair<std::uint64_t, std::uint64_t>, IoStatistics> sums;
    for (const LocationId location : locations) {
        progress.advance();
        const Lane lane(index, {location, 0});
        index.read(index[location].io).scan([&](std::uint64_t /*number*/, const IoRow& row) {
            if (!scope.range.contains(Nanoseconds(row.end - row.duration)))
                return;
            if (!filter.keepsInside(lane, row.call1, Nanoseconds(row.duration)))
                return;
            IoStatistics& sum = sums[{row.file, row.operation}];
            sum = {static_cast<StringId>(row.file), static_cast<StringId>(row.operation), sum.count + 1,
                   sum.bytes + row.bytes, sum.total + Nanoseconds(row.duration)};
        });
    }
    std::vector<IoStatistics> rows;
    rows.reserve(sums.size());
    for (const auto& [key, sum] : sums)
        rows.push_back(sum);
    std::ranges::stable_sort(rows, std::greater{}, &IoStatistics::total);
    return rows;
}

} // namespace warpline
