#include "model/query/collectives.h"

#include "model/index/lane.h"
#include "model/query/call_filter.h"
#include "model/query/query_progress.h"

#include <map>

namespace warpline {
namespace {

struct CollectivePartRow {
    std::uint64_t communicator, start, duration, operation, sent;
    bool kept;
};

/// One process's parts that start before the scope's end, in order of start on each communicator.
std::vector<CollectivePartRow> collectivePartsOf(const Index& index, ProcessId process, const Scope& scope,
                                                 const CallFilter& filter)
{
    std::vector<CollectivePartRow> parts;
    const auto locations = index.locationsOf(process);
    for (std::size_t i = locations.first; i < locations.second; ++i) {
        const LocationLayout& layout = index[static_cast<LocationId>(i)];
        const Lane lane(index, {static_cast<LocationId>(i), 0});
        for (const auto table : {layout.collectives, layout.adoptedCollectives}) {
            index.read(table).scan([&](std::uint64_t /*number*/, const CollectiveRow& row) {
                const std::uint64_t start = row.end - row.duration;
                if (start >= storedTime(scope.range.to))
                    return;
                const bool kept = scope.range.contains(Nanoseconds(start))
                    && filter.keepsInside(lane, row.call1, Nanoseconds(row.duration));
                parts.push_back({row.communicator, start, row.duration, row.operation, row.sent, kept});
            });
        }
    }
    if (!std::ranges::is_sorted(parts, {}, &CollectivePartRow::start))
        std::ranges::stable_sort(parts, {}, &CollectivePartRow::start);
    return parts;
}

} // namespace

// MPI has all members start a communicator's collectives in the same order, so the k-th of each is one instance.
std::vector<CollectiveStatistics> queryCollectives(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    const CallFilter filter(definitions, scope.filter);
    const std::vector<bool> communicators = matchingCommunicators(definitions, scope.filter);
    const QueryProgress progress(stop, definitions.processes.size());
    struct Sum {
        CollectiveStatistics statistics;
        std::vector<bool> seen;
    };
    std::map<std::pair<std::uint64_t, std::uint64_t>, Sum> sums;
    for (std::size_t rank = 0; rank < definitions.processes.size(); ++rank) {
        progress.advance();
        if (!scope.filter.hasRank(static_cast<ProcessId>(rank)))
            continue;
        std::map<std::uint64_t, std::uint64_t> started;
        for (const auto& part : collectivePartsOf(trace.index(), static_cast<ProcessId>(rank), scope, filter)) {
            const std::uint64_t instance = started[part.communicator]++;
            if (!part.kept || !communicators[part.communicator])
                continue;
            auto& [row, seen] = sums[{part.communicator, part.operation}];
            if (seen.size() <= instance)
                seen.resize(2 * instance + 1);
            row = {static_cast<StringId>(part.operation), static_cast<CommunicatorId>(part.communicator),
                   row.count + (!seen[instance] || definitions.communicators[part.communicator].self),
                   row.bytes + part.sent, row.total + Nanoseconds(part.duration)};
            seen[instance] = true;
        }
    }
    std::vector<CollectiveStatistics> rows;
    rows.reserve(sums.size());
    for (const auto& [key, sum] : sums)
        rows.push_back(sum.statistics);
    std::ranges::stable_sort(rows, std::greater{}, &CollectiveStatistics::total);
    return rows;
}

} // namespace warpline
