#include "views/panels/following.h"

#include "views/core/text.h"

namespace warpline {

namespace {

constexpr std::size_t mostMembersListed = 64;

bool membersShareAProcess(const Definitions& definitions, const CollectiveInstance& instance)
{
    const auto rankOf = [&](const Participant& member) { return definitions[member.location].process; };
    return std::ranges::adjacent_find(instance.participants, {}, rankOf) != instance.participants.end();
}

void describeMembers(std::vector<DescriptionLine>& lines, const Definitions& definitions, const Call& call,
                     const CollectiveInstance& instance)
{
    if (instance.participants.size() < 2) {
        if (!definitions[instance.communicator].self)
            lines.push_back({"Members", "no other could be matched"});
        return;
    }
    const auto [first, last] = std::ranges::minmax(instance.participants, {}, &Participant::start);
    const auto targetOf = [](const Participant& member) {
        const std::optional<Call>& target = member.call ? member.call : member.startCall;
        return target ? LinkTarget(target->id) : LinkTarget();
    };
    std::vector<Participant> listed = instance.participants;
    QString members
        = membersText(definitions, instance) + " in this " + displayText(definitions[instance.operation], 40);
    if (listed.size() > mostMembersListed) {
        std::ranges::stable_sort(listed, std::greater{}, &Participant::start);
        listed.resize(mostMembersListed);
        members += QString("; the last %1 to join are listed").arg(mostMembersListed);
    }
    lines.push_back({"Members", members});
    if (last.start > first.start) {
        lines.push_back({"Last to join",
                         memberName(definitions, instance, last) + ", " + durationText(last.start - first.start)
                             + " after the first",
                         targetOf(last)});
    }
    for (const Participant& member : listed) {
        const QString joins = member.start == first.start ? "first" : "+" + durationText(member.start - first.start);
        const QString text = "joins " + joins + ", takes " + durationText(member.end - member.start);
        lines.push_back(
            {memberName(definitions, instance, member), text, member.call == call ? LinkTarget() : targetOf(member)});
    }
}

/// That of a launch call itself is in its details.
void describeWorkInside(std::vector<DescriptionLine>& lines, const Definitions& definitions, const Call& call,
                        const LaunchedWork& work)
{
    if (std::ranges::all_of(work.first, [&](const Operation& operation) { return operation.launch == call.id; }))
        return;
    QString sum = countText(work.count, "operation") + ", " + durationText(work.total);
    if (work.count > work.first.size())
        sum += QString("; the first %1 are listed").arg(work.first.size());
    lines.push_back({"GPU work", sum});
    for (const Operation& operation : work.first) {
        const QString name = operation.function == FunctionId::None
            ? "Copy"
            : displayText(definitions[operation.function].shortName, 60);
        lines.push_back(
            {durationText(operation.duration), name, operation.call ? LinkTarget(*operation.call) : LinkTarget()});
    }
}

} // namespace

Following queryFollowing(const Trace& trace, CallId id, std::size_t limit, const std::stop_token& stop)
{
    return {queryLaunchedWork(trace, id, limit, stop), queryParticipants(trace, id, stop)};
}

std::vector<DescriptionLine> describeFollowing(const Definitions& definitions, const Call& call,
                                               const Following& following)
{
    std::vector<DescriptionLine> lines;
    for (const CollectiveInstance& instance : following.collectives)
        describeMembers(lines, definitions, call, instance);
    describeWorkInside(lines, definitions, call, following.work);
    return lines;
}

QString membersText(const Definitions& definitions, const CollectiveInstance& instance)
{
    return countText(instance.participants.size(), membersShareAProcess(definitions, instance) ? "GPU" : "rank");
}

QString memberName(const Definitions& definitions, const CollectiveInstance& instance, const Participant& member)
{
    const Location& location = definitions[member.location];
    const QString rank = displayText(definitions[location.process].name, 40);
    return membersShareAProcess(definitions, instance) ? rank + " · GPU " + QString::number(location.device) : rank;
}

} // namespace warpline
