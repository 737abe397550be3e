#include "tests/model/every_query.h"

#include "model/analysis/awaited.h"
#include "model/analysis/comparison.h"
#include "model/analysis/critical_path.h"
#include "model/analysis/efficiency.h"
#include "model/analysis/findings.h"
#include "model/analysis/gpu_time.h"
#include "model/analysis/timeline_marks.h"
#include "model/analysis/waits.h"
#include "model/query/blended_rows.h"
#include "model/query/call_counters.h"
#include "model/query/call_stack.h"
#include "model/query/call_tree.h"
#include "model/query/calls.h"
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
#include "model/query/shown_overview.h"
#include "model/query/traffic.h"
#include "model/query/transfer_classes.h"
#include "model/remote/query_list.h"
#include "model/remote/spared_rows.h"

namespace warpline::test {
namespace {

/// Answers from a local trace, and notes what it was asked.
struct NotingServer : Peers {
    explicit NotingServer(Trace trace)
        : local(std::move(trace))
    {
    }

    void ask(QueryAddress address, const Trace& /*trace*/, const void* arguments, void* results) const override
    {
        const remote::ListedQuery& query = remote::listedQuery(address);
        requests.push_back({1, std::string(query.name), query.pack(arguments)});
        query.takeResult(query.serve({local, requests.back().arguments, {}, [](const std::string&) {}}), results);
    }

    Trace local;
    mutable std::vector<remote::Request> requests;
};

void askForSums(const Trace& trace, const Scope& scope)
{
    const auto ask = [&](auto... queries) { (queries(trace, scope, {}), ...); };
    ask(queryBlame, queryCollectives, queryCounters, queryCriticalPathShares, queryDeviceTimes, queryDiagnosis,
        queryEfficiencies, queryFunctionGroups, queryFunctions, queryGpuIdle, queryIo, queryLaunches, queryMessagePairs,
        querySampledLines, queryWaits, summariseApiCalls, summariseKernels, summariseRanges);
    summariseMemoryOperations(trace, scope, Measure::Bytes);
    hasCollectiveRecords(trace);
    hasIoRecords(trace);
    queryLaneGroups(trace);
    queryWaiters(trace);
    queryProjections(trace, scope.filter.ranks);
    queryShownOverview(trace, 20);
    queryFunctionCounters(trace, scope, functionCounterColumns(trace));
    queryKernelCounters(trace, scope, KernelSplit::None, kernelCounterColumns(trace));
    queryKernelClasses(trace, scope, KernelSplit::Stream);
    queryMessageClasses(trace, scope, MessageSplit::Tag);
    queryTransferClasses(trace, scope, {true, true});
    queryCallTree(trace, scope, PathKind::Launch);
    queryProcessProfiles(trace, scope, 3);
    visitMessages(trace, scope, [](const Message&) {});
}

void askAboutOneCall(const Trace& trace, const Scope& scope, const Operation& kernel)
{
    const Call call = queryCall(trace, kernel.launch.value());
    const LaneId lane = call.id.lane;
    const std::vector functions{call.function, kernel.function};
    collectivesEndingIn(trace, call);
    ioEndingIn(trace, call);
    queryAwaited(trace, call);
    queryCopiesInside(trace, call);
    queryCallAt(trace, lane, call.start, Nanoseconds{5});
    queryCallAtDepth(trace, lane, 1, scope, call.function);
    queryCallDetails(trace, call.id);
    queryLaunchedWork(trace, call.id, 10);
    queryLaunchPaths(trace, {call.id, std::nullopt});
    queryNeighbourCall(trace, call.id, true, scope.filter);
    queryParticipants(trace, call.id);
    queryWaitOf(trace, call.id);
    queryPathInstances(trace, scope, queryCallPath(trace, call.id), false);
    queryPickedCall(trace, {{lane}, scope.filter, call.start, Nanoseconds{3}, {}, call.function, {call.end}});
    querySnappedTime(trace, {call.start, Nanoseconds{9}, {lane}, {call.end}});
    listCallsOf(trace, functions, scope);
    listKernels(trace, scope, KernelSplit::Shape, kernelClassOf(trace, kernel, KernelSplit::Shape));
    queryFirstCallStart(trace, functions);
    queryLongestCall(trace, functions, scope);
    queryRankTimes(trace, scope, functions, true);
    queryTimeInside(trace, scope, functions);
    queryNextHit(trace, querySearchHits(trace, {"a"}, scope.filter), SearchPlace::after(call), true);
}

void askForLists(const Trace& trace, const Scope& scope, MessageId message)
{
    const std::size_t ranks = trace.definitions().processes.size();
    RankBins bins{std::vector<std::uint32_t>(ranks), 2};
    bins.bins.back() = 1;
    queryTraffic(trace, scope, bins, bins);
    queryTrafficInstances(trace, scope, bins, bins, 1);
    listMessageClass(trace, scope, MessageSplit::Tag, queryMessage(trace, message).tag);
    queryInstances(trace, {message, queryMessage(trace, message).sendCall.value()});
    queryMessagesAt(trace, message.sender, MessageSide::Send, scope);
    hasTraffic(trace, message.sender);
    listCollectiveCalls(trace, scope, {StringId{0}, CommunicatorId{0}});
    listIoCalls(trace, scope, {});
    listProfileSegment(trace, scope, {ProfileSegment{}}, 0);
    listTransfers(trace, scope, {false, false}, {});
    queryCallsInGroup(trace, Group::Mpi, scope);
    queryLongestOnDevice(trace, ProcessId{0}, 0, scope);
    visitStackCalls(trace, message.sender, scope, [](const Call&) {});
}

void askForPictures(const Trace& trace, const Scope& scope, const NamedCounter& counter)
{
    constexpr int width = 40;
    const TimeSlices slices(scope.range, width);
    const std::vector groups{Group::Application, Group::Mpi};
    std::vector<std::vector<LaneId>> rows;
    std::vector<LocationId> locations;
    for (const LocationId location : matchingLocations(trace.definitions(), scope.filter)) {
        if (trace.definitions()[location].lanes > 0) {
            rows.push_back({{location}});
            locations.push_back(location);
        }
    }
    queryBlendedRows(trace, {scope.range, width, rows, scope.filter});
    querySparedRows(trace, {scope.range, width, rows, scope.filter}, 400);
    queryRowLoads(trace, {slices, scope.filter, groups, rows});
    queryRowStacks(trace, {{slices, scope.filter, groups, rows}, std::vector(rows.size(), 18)});
    queryGroupLoad(trace, slices, scope.filter, groups);
    queryMessageLines(trace, {scope, 25, 10});
    queryKeptLaunchLinks(trace, locations, scope, 50);
    queryCallStack(trace, {LocationId{0}, scope, width, 0, 5});
    queryLocationTraffic(trace, LocationId{0}, slices, scope.filter);
    queryPathPart(trace, scope.range, width);
    queryWaitBands(trace, {scope.range, {scope.range.from, scope.range.to + Nanoseconds{1}}, {{locations, 10}}, 5});
    queryCounterRows(trace, {{counter.sources}, CounterMode::Rate, scope.range, width});
    const Quantity quantity = counterQuantity(counter, {});
    queryQuantity(trace, {quantity, slices, scope.filter, {quantityLocations(trace, quantity, scope.filter)}});
}

} // namespace

std::vector<remote::Request> everyRequest(const Trace& trace, const Scope& scope)
{
    const Scope whole{trace.definitions().wholeRange()};
    const std::vector<Operation> launches = queryLaunches(trace, whole);
    const auto server = std::make_shared<NotingServer>(trace);
    const Trace asking(trace.definitions(), server);
    askForSums(asking, scope);
    askAboutOneCall(asking, scope, launches.at(launches.size() / 2));
    askForLists(asking, scope, queryMessageLines(trace, {whole, 10, 1}).lines.at(0).id);
    askForPictures(asking, scope, queryNamedCounters(trace).at(0));
    return server->requests;
}

std::string answerTo(const remote::Request& request, const Trace& trace)
{
    std::string rows;
    const std::string result
        = remote::listedQuery(request.query).serve({trace, request.arguments, {}, [&](const std::string& more) {
                                                        rows += more;
                                                    }});
    return rows + result;
}

} // namespace warpline::test
