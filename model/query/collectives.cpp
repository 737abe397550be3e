#include "model/query/collectives.h"

#include "model/index/lane.h"
#include "model/query/call_filter.h"
#include "model/query/collective_batches.h"
#include "model/query/forwarding.h"

#include <tbb/parallel_for.h>

#include <map>

namespace warpline {
namespace {

/// By communicator and operation.
using CollectiveSums = std::map<std::pair<std::uint64_t, std::uint64_t>, CollectiveStatistics>;

struct KeptCollectives {
    std::vector<bool> rows;
    CollectiveSums sums;
};

} // namespace

std::vector<CollectiveStatistics> queryCollectives(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryCollectives, trace, scope, stop);
    const Index& index = trace.index();
    const Definitions& definitions = trace.definitions();
    const CallFilter filter(definitions, scope.filter);
    const std::vector<bool> communicators = matchingCommunicators(definitions, scope.filter);
    std::vector<KeptCollectives> kept(definitions.locations.size());
    tbb::parallel_for(std::size_t{0}, kept.size(), [&](std::size_t i) {
        throwIfStopped(stop);
        const auto location = static_cast<LocationId>(i);
        const bool hasRank = scope.filter.hasRank(definitions[location].process);
        const Lane lane(index, {location, 0});
        scanCollectives(index, location, [&](const CollectiveShare& share, const CollectiveRow& row) {
            kept[i].rows.push_back(hasRank && communicators[row.communicator]
                                   && scope.range.contains(Nanoseconds(share.start))
                                   && filter.keepsInside(lane, row.call1, Nanoseconds(row.duration)));
            if (kept[i].rows.back()) {
                CollectiveStatistics& sum = kept[i].sums[{row.communicator, row.operation}];
                sum.bytes += row.sent;
                sum.total += Nanoseconds(row.duration);
            }
        });
    });

    CollectiveSums sums;
    for (const KeptCollectives& location : kept) {
        for (const auto& [key, part] : location.sums) {
            CollectiveStatistics& sum = sums[key];
            sum = {static_cast<StringId>(key.second), static_cast<CommunicatorId>(key.first), 0, sum.bytes + part.bytes,
                   sum.total + part.total};
        }
    }
    const auto isKept
        = [&](const CollectiveShare& share) -> bool { return kept[indexOf(share.location)].rows[share.row]; };
    std::mutex mutex;
    const auto count = [&](const CommunicatorInstances& instances, std::size_t first, std::size_t last) {
        std::map<StringId, std::uint64_t> counts;
        for (std::size_t i = first; i < last; ++i) {
            if (std::ranges::any_of(instances[i], isKept))
                ++counts[instances[i].front().operation];
        }
        const std::scoped_lock lock(mutex);
        for (const auto& [operation, number] : counts)
            sums[{indexOf(instances.communicator), indexOf(operation)}].count += number;
    };
    visitCollectiveBatches(trace, *usualCollectivePlan(trace, stop), count, stop);

    std::vector<CollectiveStatistics> rows;
    rows.reserve(sums.size());
    for (const auto& [key, sum] : sums)
        rows.push_back(sum);
    std::ranges::sort(rows, {}, [&](const CollectiveStatistics& row) {
        const bool named = row.operation != StringId::None;
        return std::tuple(-row.total, row.communicator, named ? definitions[row.operation] : std::string_view());
    });
    return rows;
}

} // namespace warpline
