// Waits in the collectives of MPI and in NCCL kernels.
#include "model/analysis/waits/wait_scan.h"
#include "model/query/collective_calls.h"
#include "model/query/operation_reader.h"

namespace warpline {
namespace {

/// Scans, and the making and freeing of handles, have none.
std::optional<WaitPattern> waitPatternOf(std::string_view operation)
{
    if (operation == "barrier")
        return WaitPattern::WaitAtBarrier;
    if (operation == "allreduce" || operation.starts_with("allgather") || operation.starts_with("alltoall")
        || operation.starts_with("reduce_scatter"))
        return WaitPattern::WaitAtNxN;
    if (operation == "bcast" || operation.starts_with("scatter"))
        return WaitPattern::LateBroadcast;
    if (operation == "reduce" || operation.starts_with("gather"))
        return WaitPattern::EarlyReduce;
    return std::nullopt;
}

struct CollectiveArrival {
    const CollectiveShare* share;
    std::optional<CallId> call; ///< The one that completes its part.
    TimeRange span; ///< Of that call.
    Nanoseconds arrival;
    bool canWait;
    bool startedEarlier; ///< By another call: it is non-blocking.
    ProcessId root;
};

CollectiveArrival hostArrival(WaitScan& scan, const CollectiveShare& share)
{
    const WaitScan::Place& place = scan[share.location];
    CollectiveRow row{};
    if (share.row < place.collectives.size()) {
        row.call1 = place.collectives.column(&CollectiveRow::call1)[share.row];
        row.root1 = place.collectives.column(&CollectiveRow::root1)[share.row];
    } else {
        row = collectiveRowOf(scan.trace().index(), share);
    }
    CollectiveArrival member{
        &share, storedCall(indexOf(share.location), row.call1), {}, Nanoseconds(share.start), false,
        false,  static_cast<ProcessId>(row.root1 - 1)};
    const MpiRole role = member.call ? scan.role(*member.call) : MpiRole::NotMpi;
    if (role != MpiRole::NotMpi) {
        member.span = {place.enter(member.call->record), place.leave(member.call->record)};
        member.canWait = role == MpiRole::Blocks;
        member.startedEarlier = member.arrival < member.span.from || share.row >= place.collectives.size();
        if (!member.startedEarlier)
            member.arrival = member.span.from;
    }
    return member;
}

CollectiveArrival kernelArrival(WaitScan& scan, const CollectiveShare& share)
{
    const TimeRange span{Nanoseconds(share.start), Nanoseconds(share.end)};
    auto call = storedCall(indexOf(share.location),
                           scan[share.location].collectives.column(&CollectiveRow::call1)[share.row]);
    if (const auto kernel = call ? std::nullopt : overlappingKernelOf(scan.trace(), share))
        call = kernel->id;
    return {&share, call, span, span.from, true, false, ProcessId::None};
}

/// Charges each of `waiting` the time until `awaited` arrives.
void addWaitsFor(WaitScan& scan, WaitPattern pattern, const CollectiveArrival& awaited,
                 std::span<const CollectiveArrival> waiting)
{
    std::optional<CallId> cause = awaited.call;
    Nanoseconds arrival = awaited.arrival;
    const auto isMpi = [&](FunctionId function) { return scan.role(function) != MpiRole::NotMpi; };
    if (const auto starter
        = awaited.startedEarlier ? callThatStarted(scan.trace(), *awaited.share, isMpi) : std::nullopt) {
        // It is recorded as if it were among all members, but only neighbours meet.
        if (scan.trace().definitions()[starter->function].rawName.find("eighbor_") != std::string::npos)
            return;
        cause = starter->id;
        arrival = starter->start;
    }
    for (const CollectiveArrival& member : waiting) {
        // The root's own group of an intercommunicator names no root, and takes no part.
        const bool takesPart = pattern != WaitPattern::LateBroadcast || member.root != ProcessId::None;
        if (cause && member.call && member.canWait && takesPart && &member != &awaited)
            scan.add({pattern, {member.span.from, std::min(arrival, member.span.to)}, *member.call, *cause});
    }
}

void addInstanceWaits(WaitScan& scan, WaitPattern pattern, std::span<CollectiveArrival> members)
{
    if (pattern == WaitPattern::WaitAtBarrier || pattern == WaitPattern::WaitAtNxN) {
        addWaitsFor(scan, pattern, *std::ranges::max_element(members, {}, &CollectiveArrival::arrival), members);
        return;
    }
    const auto root = std::ranges::find_if(members, [&](const CollectiveArrival& member) {
        return scan.trace().definitions()[member.share->location].process == member.root;
    });
    if (root == members.end())
        return;
    std::rotate(members.begin(), root, root + 1);
    const auto others = members.subspan(1);
    if (pattern == WaitPattern::LateBroadcast) {
        addWaitsFor(scan, pattern, members.front(), others);
        return;
    }
    const auto earliest = std::ranges::min_element(others, {}, [](const CollectiveArrival& other) {
        return std::pair(other.root == ProcessId::None, other.arrival);
    });
    addWaitsFor(scan, pattern, *earliest, members.first(1));
}

} // namespace

void scanCollectiveWaits(WaitScan& scan, const CommunicatorInstances& instances, std::size_t first, std::size_t last)
{
    const Definitions& definitions = scan.trace().definitions();
    std::vector<CollectiveArrival> members;
    for (std::size_t i = first; i < last; ++i) {
        const auto shares = instances[i];
        if (shares.size() < 2 || shares.front().operation == StringId::None)
            continue;
        const bool kernels = definitions[shares.front().location].kind == LocationKind::Stream;
        const auto pattern = kernels ? WaitPattern::WaitAtNxN : waitPatternOf(definitions[shares.front().operation]);
        if (!pattern)
            continue;
        members.clear();
        for (const CollectiveShare& share : shares)
            members.push_back(kernels ? kernelArrival(scan, share) : hostArrival(scan, share));
        addInstanceWaits(scan, *pattern, members);
    }
}

} // namespace warpline
