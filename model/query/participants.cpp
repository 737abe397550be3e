#include "model/query/participants.h"

#include "model/query/collective_batches.h"
#include "model/query/collective_calls.h"
#include "model/query/forwarding.h"

#include <re2/re2.h>
#include <tbb/parallel_for.h>

#include <map>

namespace warpline {
namespace {

bool startsWithoutBlocking(const Function& function)
{
    static const RE2 name("(?i)^mpi_(i(neighbor_)?(all|barrier|bcast|exscan|gather|reduce|scan|scatter)|start)"
                          "|^mpi_comm_idup");
    return function.group == Group::Mpi && RE2::PartialMatch(function.rawName, name);
}

Participant participantOf(const Trace& trace, const CollectiveShare& part)
{
    static const RE2 completing("(?i)^mpi_(wait|test|request_get_status)");
    const CollectiveRow row = collectiveRowOf(trace.index(), part);
    Participant member{part.location, Nanoseconds(part.start), Nanoseconds(part.end)};
    member.call
        = row.call1 != 0 ? queryCall(trace, {{part.location}, row.call1 - 1}) : overlappingKernelOf(trace, part);
    if (trace.definitions()[part.location].kind == LocationKind::Stream)
        return member;
    if (!member.call || member.call->start > member.start
        || RE2::PartialMatch(trace.definitions()[member.call->function].rawName, completing))
        member.startCall = callThatStarted(
            trace, part, [&](FunctionId id) { return startsWithoutBlocking(trace.definitions()[id]); });
    return member;
}

std::vector<CollectiveShare> partsOfCall(const Trace& trace, const Call& call)
{
    const Definitions& definitions = trace.definitions();
    const LaneId lane = call.id.lane;
    const bool starts = startsWithoutBlocking(definitions[call.function]);
    std::vector<CollectiveShare> parts;
    const auto take = [&](const CollectiveShare& part, const CollectiveRow& row) {
        const Nanoseconds start(part.start);
        const bool endsHere = part.location == lane.location
            && (lane.number == 0 ? row.call1 == call.id.record + 1 : row.call1 == 0 && lastsAsLongAs(call, part));
        if (endsHere
            || (starts && start >= call.start && start <= call.end && participantOf(trace, part).startCall == call))
            parts.push_back(part);
    };
    const auto locations = trace.index().locationsOf(definitions[lane.location].process);
    for (std::size_t i = locations.first; i < locations.second; ++i) {
        if (starts || i == indexOf(lane.location))
            scanCollectives(trace.index(), static_cast<LocationId>(i), take);
    }
    std::ranges::stable_sort(parts, {}, &CollectiveShare::start);
    parts.resize(std::min(parts.size(), mostInstancesOfACall));
    return parts;
}

} // namespace

std::vector<CollectiveInstance> queryParticipants(const Trace& trace, CallId id, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryParticipants, trace, id, stop);
    const Call call = queryCall(trace, id);
    const Group group = trace.definitions()[call.function].group;
    if (group != Group::Mpi && group != Group::Kernel)
        return {};
    std::map<CommunicatorId, CommunicatorInstances> matched;
    std::vector<CollectiveInstance> instances;
    for (const CollectiveShare& part : partsOfCall(trace, call)) {
        const CollectiveRow row = collectiveRowOf(trace.index(), part);
        const auto communicator = static_cast<CommunicatorId>(row.communicator);
        const auto plan = usualCollectivePlan(trace, stop);
        if (!matched.contains(communicator) || plan->orderly.contains(communicator))
            matched[communicator] = instancesAround(trace.index(), *plan, communicator, part, stop);
        const CommunicatorInstances& all = matched[communicator];
        const auto own = std::ranges::find_if(all.shares, [&](const CollectiveShare& share) {
            return share.location == part.location && share.row == part.row;
        });
        const std::span<const CollectiveShare> shares = all[own->instance];
        std::vector<Participant> members(shares.size());
        tbb::parallel_for(std::size_t{0}, members.size(),
                          [&](std::size_t i) { members[i] = participantOf(trace, shares[i]); });
        const ProcessId root = row.root1 != 0 ? static_cast<ProcessId>(row.root1 - 1) : ProcessId::None;
        instances.push_back({part.operation, communicator, root, std::move(members)});
    }
    return instances;
}

} // namespace warpline
