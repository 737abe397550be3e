#include "model/query/call_listing.h"

#include "model/query/call_scanner.h"
#include "model/query/instance_sieve.h"

#include <tbb/parallel_for_each.h>

namespace warpline {

Listing listCallsOnLanes(const Index& index, const std::vector<LaneId>& lanes, const std::vector<bool>& wanted,
                         const Scope& scope, const std::stop_token& stop)
{
    const QueryProgress progress(stop, recordsIn(index, lanes, scope.range));
    InstanceSieve sieve;
    tbb::parallel_for_each(lanes, [&](LaneId lane) {
        InstanceSieve::Part& part = sieve.local();
        const auto enter = [](const Call&) {};
        scanCalls(index, lane, scope.range, progress, enter, [&](const Call& call) {
            if (wanted[indexOf(call.function)] && scope.filter.duration.contains(call.duration()))
                part.add({call.start, call.duration(), call.id});
        });
    });
    return sieve.finish();
}

} // namespace warpline
