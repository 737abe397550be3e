// MPI has all members start a communicator's collectives in the same order, so the k-th of each is one instance.
#include "model/query/participants.h"

#include "model/index/lane.h"
#include "model/query/query_progress.h"

#include <re2/re2.h>
#include <tbb/parallel_for.h>

namespace warpline {
namespace {

struct MemberPart {
    std::uint64_t start;
    LocationId location;
    bool adopted;
    std::uint64_t row;

    auto operator<=>(const MemberPart&) const = default;
};

TableReader<CollectiveRow> collectiveTable(const Index& index, LocationId location, bool adopted)
{
    return index.read(adopted ? index[location].adoptedCollectives : index[location].collectives);
}

CollectiveRow rowOfPart(const Index& index, const MemberPart& part)
{
    return collectiveTable(index, part.location, part.adopted)[part.row];
}

template <class Visit>
void visitMemberParts(const Index& index, ProcessId process, Visit&& visit)
{
    const auto locations = index.locationsOf(process);
    for (std::size_t i = locations.first; i < locations.second; ++i) {
        const auto location = static_cast<LocationId>(i);
        for (const bool adopted : {false, true}) {
            collectiveTable(index, location, adopted).scan([&](std::uint64_t number, const CollectiveRow& row) {
                visit(MemberPart{row.end - row.duration, location, adopted, number}, row);
            });
        }
    }
}

std::vector<MemberPart> partsOnCommunicator(const Index& index, ProcessId process, std::uint64_t communicator)
{
    std::vector<MemberPart> parts;
    visitMemberParts(index, process, [&](const MemberPart& part, const CollectiveRow& row) {
        if (row.communicator == communicator)
            parts.push_back(part);
    });
    if (!std::ranges::is_sorted(parts))
        std::ranges::sort(parts);
    return parts;
}

bool startsWithoutBlocking(const Function& function)
{
    static const RE2 name("(?i)^mpi_(i(neighbor_)?(all|barrier|bcast|exscan|gather|reduce|scan|scatter)|start)"
                          "|^mpi_comm_idup");
    return function.group == Group::Mpi && RE2::PartialMatch(function.rawName, name);
}

/// The index keeps only the time at which a part started, and that may be the very tick at which its call ended.
std::optional<Call> startingCallOf(const Trace& trace, const MemberPart& part)
{
    const Definitions& definitions = trace.definitions();
    const auto locations = trace.index().locationsOf(definitions[part.location].process);
    for (std::size_t i = locations.first; i < locations.second; ++i) {
        if ((i == indexOf(part.location)) == part.adopted)
            continue;
        for (const int before : {0, 1}) {
            const auto call = queryCallAt(trace, {static_cast<LocationId>(i)}, Nanoseconds(part.start - before));
            if (call && startsWithoutBlocking(definitions[call->function]))
                return call;
        }
    }
    return std::nullopt;
}

Participant participantOf(const Trace& trace, const MemberPart& part)
{
    static const RE2 completing("(?i)^mpi_(wait|test|request_get_status)");
    const CollectiveRow row = rowOfPart(trace.index(), part);
    Participant member{part.location, Nanoseconds(part.start), Nanoseconds(row.end)};
    if (row.call1 != 0)
        member.call = queryCall(trace, {{part.location}, row.call1 - 1});
    if (!member.call || member.call->start > member.start
        || RE2::PartialMatch(trace.definitions()[member.call->function].rawName, completing))
        member.startCall = startingCallOf(trace, part);
    return member;
}

std::vector<MemberPart> partsOfCall(const Trace& trace, const Call& call)
{
    const Definitions& definitions = trace.definitions();
    const LocationId location = call.id.lane.location;
    const bool starts = startsWithoutBlocking(definitions[call.function]);
    std::vector<MemberPart> parts;
    visitMemberParts(trace.index(), definitions[location].process, [&](const MemberPart& part, const auto& row) {
        const Nanoseconds start(part.start);
        if ((part.location == location && row.call1 == call.id.record + 1)
            || (starts && start >= call.start && start <= call.end && participantOf(trace, part).startCall == call))
            parts.push_back(part);
    });
    std::ranges::sort(parts);
    parts.resize(std::min(parts.size(), mostInstancesOfACall));
    return parts;
}

} // namespace

std::vector<CollectiveInstance> queryParticipants(const Trace& trace, CallId id, const std::stop_token& stop)
{
    if (id.lane.number != 0)
        return {};
    const Index& index = trace.index();
    const Definitions& definitions = trace.definitions();
    const ProcessId own = definitions[id.lane.location].process;
    const std::vector<MemberPart> ownParts = partsOfCall(trace, queryCall(trace, id));
    const QueryProgress progress(stop, ownParts.size() * definitions.processes.size());
    std::vector<CollectiveInstance> instances;
    for (const MemberPart& part : ownParts) {
        const CollectiveRow row = rowOfPart(index, part);
        const std::vector<MemberPart> sequence = partsOnCommunicator(index, own, row.communicator);
        const auto place = static_cast<std::size_t>(std::ranges::lower_bound(sequence, part) - sequence.begin());
        std::vector<std::optional<Participant>> members(definitions.processes.size());
        tbb::parallel_for(std::size_t{0}, members.size(), [&](std::size_t rank) {
            progress.advance();
            if (definitions.communicators[row.communicator].self && rank != indexOf(own))
                return;
            const auto parts = partsOnCommunicator(index, static_cast<ProcessId>(rank), row.communicator);
            // A member that lost events may be out of step.
            if (place < parts.size() && rowOfPart(index, parts[place]).operation == row.operation)
                members[rank] = participantOf(trace, parts[place]);
        });
        CollectiveInstance& instance = instances.emplace_back();
        instance.operation = static_cast<StringId>(row.operation);
        instance.communicator = static_cast<CommunicatorId>(row.communicator);
        instance.root = row.root1 != 0 ? static_cast<ProcessId>(row.root1 - 1) : ProcessId::None;
        for (const std::optional<Participant>& member : members) {
            if (member)
                instance.participants.push_back(*member);
        }
    }
    return instances;
}

} // namespace warpline
