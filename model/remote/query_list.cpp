// The one list of queries that travel. A query's name is part of the protocol.
#include "model/remote/query_list.h"

#include "model/analysis/awaited.h"
#include "model/analysis/comparison.h"
#include "model/analysis/critical_path.h"
#include "model/analysis/efficiency.h"
#include "model/analysis/findings.h"
#include "model/analysis/gpu_time.h"
#include "model/analysis/timeline_marks.h"
#include "model/analysis/waits.h"
#include "model/analysis/waits/wait_search.h"
#include "model/query/blended_rows.h"
#include "model/query/call_counters.h"
#include "model/query/call_stack.h"
#include "model/query/call_tree.h"
#include "model/query/calls.h"
#include "model/query/collective_batches.h"
#include "model/query/collectives.h"
#include "model/query/counter_series.h"
#include "model/query/counters.h"
#include "model/query/details.h"
#include "model/query/device_calls.h"
#include "model/query/function_groups.h"
#include "model/query/functions.h"
#include "model/query/gpu.h"
#include "model/query/gpu_summaries.h"
#include "model/query/group_load.h"
#include "model/query/io.h"
#include "model/query/kept_calls.h"
#include "model/query/kernel_classes.h"
#include "model/query/lane_groups.h"
#include "model/query/launched_work.h"
#include "model/query/location_traffic.h"
#include "model/query/message_classes.h"
#include "model/query/messages.h"
#include "model/query/operation_calls.h"
#include "model/query/participants.h"
#include "model/query/picks.h"
#include "model/query/process_profiles.h"
#include "model/query/projected_ranges.h"
#include "model/query/quantity_series.h"
#include "model/query/rank_times.h"
#include "model/query/row_stacks.h"
#include "model/query/sampled_lines.h"
#include "model/query/search.h"
#include "model/query/share_queries.h"
#include "model/query/shown_overview.h"
#include "model/query/traffic.h"
#include "model/query/transfer_classes.h"
#include "model/remote/query_coding.h"
#include "model/remote/spared_rows.h"

#include <fmt/core.h>

#define FOR_CLIENTS(query) listed<query, true>(#query)
#define FOR_RANKS(query) listed<query, false>(#query)

namespace warpline::remote {

std::span<const ListedQuery> listedQueries()
{
    static const std::vector<ListedQuery> queries{
        FOR_CLIENTS(collectivesEndingIn),
        FOR_CLIENTS(countKeptHits),
        FOR_CLIENTS(functionCounterColumns),
        FOR_CLIENTS(hasCollectiveRecords),
        FOR_CLIENTS(hasIoRecords),
        FOR_CLIENTS(hasTraffic),
        FOR_CLIENTS(ioEndingIn),
        FOR_CLIENTS(kernelClassOf),
        FOR_CLIENTS(kernelCounterColumns),
        FOR_CLIENTS(listCallsOf),
        FOR_CLIENTS(listCollectiveCalls),
        FOR_CLIENTS(listIoCalls),
        FOR_CLIENTS(listKernels),
        FOR_CLIENTS(listMessageClass),
        FOR_CLIENTS(listProfileSegment),
        FOR_CLIENTS(listTransfers),
        FOR_CLIENTS(nextKeptHit),
        FOR_CLIENTS(quantityLocations),
        FOR_CLIENTS(queryAwaited),
        FOR_CLIENTS(queryBlame),
        FOR_CLIENTS(queryBlendedRows),
        FOR_CLIENTS(queryCall),
        FOR_CLIENTS(queryCallAt),
        FOR_CLIENTS(queryCallAtDepth),
        FOR_CLIENTS(queryCallDetails),
        FOR_CLIENTS(queryCallPath),
        FOR_CLIENTS(queryCallStack),
        FOR_CLIENTS(queryCallTree),
        FOR_CLIENTS(queryCallsInGroup),
        FOR_CLIENTS(queryCollectives),
        FOR_CLIENTS(queryCopiesInside),
        FOR_CLIENTS(queryCounterRows),
        FOR_CLIENTS(queryCounters),
        FOR_CLIENTS(queryCriticalPathShares),
        FOR_CLIENTS(queryDeviceTimes),
        FOR_CLIENTS(queryDiagnosis),
        FOR_CLIENTS(queryEfficiencies),
        FOR_CLIENTS(queryFirstCallStart),
        FOR_CLIENTS(queryFunctionCounters),
        FOR_CLIENTS(queryFunctionGroups),
        FOR_CLIENTS(queryFunctions),
        FOR_CLIENTS(queryGpuIdle),
        FOR_CLIENTS(queryGroupLoad),
        FOR_CLIENTS(queryInstances),
        FOR_CLIENTS(queryIo),
        FOR_CLIENTS(queryKeptLaunchLinks),
        FOR_CLIENTS(queryKernelClasses),
        FOR_CLIENTS(queryKernelCounters),
        FOR_CLIENTS(queryLaneGroups),
        FOR_CLIENTS(queryLaunchPaths),
        FOR_CLIENTS(queryLaunchedWork),
        FOR_CLIENTS(queryLaunches),
        FOR_CLIENTS(queryLocationTraffic),
        FOR_CLIENTS(queryLongestCall),
        FOR_CLIENTS(queryLongestOnDevice),
        FOR_CLIENTS(queryMessage),
        FOR_CLIENTS(queryMessageClasses),
        FOR_CLIENTS(queryMessageLines),
        FOR_CLIENTS(queryMessagePairs),
        FOR_CLIENTS(queryMessagesAt),
        FOR_CLIENTS(queryNeighbourCall),
        FOR_CLIENTS(queryParticipants),
        FOR_CLIENTS(queryPathInstances),
        FOR_CLIENTS(queryPathPart),
        FOR_CLIENTS(queryPickedCall),
        FOR_CLIENTS(queryProcessProfiles),
        FOR_CLIENTS(queryProjections),
        FOR_CLIENTS(queryQuantity),
        FOR_CLIENTS(queryRankTimes),
        FOR_CLIENTS(queryRowLoads),
        FOR_CLIENTS(queryRowStacks),
        FOR_CLIENTS(querySampledLines),
        FOR_CLIENTS(queryShownOverview),
        FOR_CLIENTS(querySnappedTime),
        FOR_CLIENTS(querySparedRows),
        FOR_CLIENTS(queryTimeInside),
        FOR_CLIENTS(queryTraffic),
        FOR_CLIENTS(queryTrafficInstances),
        FOR_CLIENTS(queryTransferClasses),
        FOR_CLIENTS(queryWaitBands),
        FOR_CLIENTS(queryWaitOf),
        FOR_CLIENTS(queryWaiters),
        FOR_CLIENTS(queryWaits),
        FOR_CLIENTS(summariseApiCalls),
        FOR_CLIENTS(summariseKernels),
        FOR_CLIENTS(summariseMemoryOperations),
        FOR_CLIENTS(summariseRanges),
        FOR_CLIENTS(visitMessages),
        FOR_CLIENTS(visitStackCalls),

        FOR_RANKS(blendedRowsOfShare),
        FOR_RANKS(functionsOfShare),
        FOR_RANKS(groupTimesOfShare),
        FOR_RANKS(messageLinesOfShare),
        FOR_RANKS(scanWaitsOfShare),
        FOR_RANKS(settleWaitsOfShare),
        FOR_RANKS(sliceTimesOfShare),
        FOR_RANKS(surveyCollectives),
        FOR_RANKS(usefulTimesOfShare),
    };
    return queries;
}

const ListedQuery& listedQuery(QueryAddress address)
{
    const auto found = std::ranges::find(listedQueries(), address, &ListedQuery::address);
    if (found == listedQueries().end())
        throw Error("A server cannot answer this query.");
    return *found;
}

const ListedQuery& listedQuery(std::string_view name)
{
    const auto found = std::ranges::find(listedQueries(), name, &ListedQuery::name);
    if (found == listedQueries().end())
        throw Error(fmt::format("The server knows no query '{}'.", name.substr(0, 80)));
    return *found;
}

} // namespace warpline::remote

#undef FOR_CLIENTS
#undef FOR_RANKS
