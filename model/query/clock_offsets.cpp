#include "model/query/clock_offsets.h"

#include "model/query/collective_instances.h"
#include "model/report/units.h"

#include <fmt/core.h>

#include <map>
#include <queue>

namespace warpline {
namespace {

using SharesOfInstance = std::span<const CollectiveShare>;

template <class Visit>
void visitMeetings(const Definitions& definitions, const std::vector<CommunicatorInstances>& all, Visit&& visit)
{
    for (const CommunicatorInstances& instances : all) {
        for (std::size_t i = 0; i < instances.size(); ++i) {
            if (instances[i].size() > 1 && waitsForAllMembers(definitions[instances[i].front().operation]))
                visit(instances[i]);
        }
    }
}

/// What the collectives of two ranks say about the offset of the second.
struct ClockEvidence {
    std::vector<std::int64_t> gaps; ///< Between their ends.
    std::int64_t least = INT64_MIN; ///< Between these, all overlap.
    std::int64_t most = INT64_MAX;

    std::int64_t offset()
    {
        const auto middle = gaps.begin() + std::ssize(gaps) / 2;
        std::ranges::nth_element(gaps, middle);
        // A non-blocking one ends whenever the program gets to its wait.
        return least <= most ? std::clamp(*middle, least, most) : *middle;
    }
};

struct ClockLink {
    std::size_t collectives;
    std::size_t to;
    std::int64_t offset;

    auto operator<=>(const ClockLink&) const = default;
};

ClockOffsets clockOffsetsOf(const Definitions& definitions, const std::vector<CommunicatorInstances>& all)
{
    std::map<std::pair<std::size_t, std::size_t>, ClockEvidence> pairs;
    visitMeetings(definitions, all, [&](SharesOfInstance shares) {
        const CollectiveShare& first = shares.front();
        const std::size_t from = indexOf(definitions[first.location].process);
        for (const CollectiveShare& share : shares) {
            const std::size_t to = indexOf(definitions[share.location].process);
            if (to == from)
                continue;
            ClockEvidence& evidence = pairs[{from, to}];
            evidence.gaps.push_back(first.end - share.end);
            evidence.least = std::max(evidence.least, first.start - share.end);
            evidence.most = std::min(evidence.most, first.end - share.start);
        }
    });
    std::vector<std::vector<ClockLink>> links(definitions.processes.size());
    for (auto& [ranks, evidence] : pairs) {
        const std::int64_t offset = evidence.offset();
        links[ranks.first].push_back({evidence.gaps.size(), ranks.second, offset});
        links[ranks.second].push_back({evidence.gaps.size(), ranks.first, -offset});
    }
    // Each rank is reached by way of the pairs that have most collectives in common.
    ClockOffsets offsets(links.size());
    std::priority_queue<ClockLink> open;
    for (std::size_t rank = 0; rank < links.size(); ++rank) {
        if (!links[rank].empty())
            open.push({0, rank, 0});
        while (!open.empty()) {
            const ClockLink link = open.top();
            open.pop();
            if (offsets[link.to])
                continue;
            offsets[link.to] = Nanoseconds(link.offset);
            for (const ClockLink& further : links[link.to])
                open.push({further.collectives, further.to, link.offset + further.offset});
        }
    }
    return offsets;
}

Problem impossibleCollectives(const Definitions& definitions, const std::vector<CommunicatorInstances>& all,
                              const ClockOffsets& offsets)
{
    const auto rankOf = [&](const CollectiveShare& share) { return definitions[share.location].process; };
    const auto offsetOf
        = [&](const CollectiveShare& share) { return offsets[indexOf(rankOf(share))].value_or(Nanoseconds{}).count(); };
    const auto startOf = [&](const CollectiveShare& share) { return share.start + offsetOf(share); };
    const auto endOf = [&](const CollectiveShare& share) { return share.end + offsetOf(share); };
    Problem problem{ProblemKind::ClockSkew};
    visitMeetings(definitions, all, [&](SharesOfInstance shares) {
        const CollectiveShare early = std::ranges::min(shares, {}, endOf);
        const CollectiveShare late = std::ranges::max(shares, {}, startOf);
        const std::int64_t gap = startOf(late) - endOf(early);
        if (gap > clockToleranceNs && rankOf(early) != rankOf(late) && problem.count++ == 0) {
            problem.example
                = fmt::format("{} ends on {} at {}, {} before it starts on {}", definitions[early.operation],
                              definitions[rankOf(early)].name, formatDuration(Nanoseconds(early.end)),
                              formatDuration(Nanoseconds(gap)), definitions[rankOf(late)].name);
        }
    });
    return problem;
}

} // namespace

ClockOffsets queryClockOffsets(const Index& index, const std::stop_token& stop)
{
    return clockOffsetsOf(index.definitions(), matchCollectives(index, CommunicatorId::None, stop));
}

std::optional<Problem> queryClockSkew(const Index& index, const std::stop_token& stop)
{
    const Definitions& definitions = index.definitions();
    const auto all = matchCollectives(index, CommunicatorId::None, stop);
    Problem found = impossibleCollectives(definitions, all, ClockOffsets(definitions.processes.size()));
    // A collective of no bytes waits for nobody, and that says nothing about clocks.
    if (found.count == 0
        || impossibleCollectives(definitions, all, clockOffsetsOf(definitions, all)).count >= found.count)
        return std::nullopt;
    return found;
}

} // namespace warpline
