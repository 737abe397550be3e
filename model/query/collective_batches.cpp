#include "model/query/collective_batches.h"

#include "model/query/forwarding.h"
#include "model/query/in_parallel.h"
#include "model/query/kept_result.h"
#include "model/query/query_progress.h"

namespace warpline {
namespace {

constexpr std::uint64_t partsOfABatch = 1 << 16;

std::vector<CollectiveStreak> streaksOf(const Index& index, LocationId location)
{
    std::map<std::uint64_t, std::pair<CollectiveStreak, std::int64_t>> found;
    const std::uint64_t ownRows = index[location].collectives.size;
    const bool isHost = index.definitions()[location].kind != LocationKind::Stream;
    scanCollectives(index, location, [&](const CollectiveShare& share, const CollectiveRow& row) {
        auto& [streak, latestStart] = found[row.communicator];
        if (streak.count++ % partsBetweenMarks == 0)
            streak.marks.push_back(share.row);
        streak.operations = (streak.operations + row.operation + 1) * 0x9E3779B97F4A7C15;
        streak.operations ^= streak.operations >> 29;
        streak.orderly = streak.orderly && isHost && share.row < ownRows && share.start >= latestStart;
        latestStart = share.start;
    });
    std::vector<CollectiveStreak> streaks;
    for (auto& [communicator, entry] : found) {
        streaks.push_back(std::move(entry.first));
        streaks.back().communicator = static_cast<CommunicatorId>(communicator);
        streaks.back().location = location;
    }
    return streaks;
}

bool areOrderly(const Definitions& definitions, const std::vector<CollectiveStreak>& members)
{
    const auto misfit = [&](const CollectiveStreak& one, const CollectiveStreak& next) {
        return !next.orderly || one.count != next.count || one.operations != next.operations
            || definitions[one.location].process == definitions[next.location].process;
    };
    return members.front().orderly && !definitions[members.front().communicator].self
        && std::ranges::adjacent_find(members, misfit) == members.end();
}

/// The instances from one mark up to another.
CommunicatorInstances readBatch(const Index& index, const std::vector<CollectiveStreak>& members, std::size_t first,
                                std::size_t last)
{
    const std::size_t count = std::min(last * partsBetweenMarks, members.front().count) - first * partsBetweenMarks;
    CommunicatorInstances batch{members.front().communicator, std::vector<CollectiveShare>(count * members.size())};
    for (std::size_t place = 0; place < members.size(); ++place) {
        const CollectiveStreak& member = members[place];
        const auto rows = index.read(index[member.location].collectives);
        std::uint32_t instance = 0;
        rows.scan(member.marks[first], last < member.marks.size() ? member.marks[last] : rows.size(),
                  [&](std::uint64_t number, const CollectiveRow& row) {
                      if (row.communicator != indexOf(batch.communicator))
                          return;
                      CollectiveShare& share = batch.shares[instance * members.size() + place];
                      share = shareOfRow(member.location, number, row);
                      share.instance = instance++;
                  });
    }
    for (std::size_t instance = 0; instance <= count; ++instance)
        batch.firsts.push_back(instance * members.size());
    return batch;
}

void visitMatchedBatches(const Trace& trace, std::vector<bool> wanted, const BatchVisitor& visit,
                         const std::stop_token& stop)
{
    for (std::size_t i = 0; i < wanted.size(); ++i)
        wanted[i] = wanted[i] && i % trace.share().members == trace.share().member;
    if (std::ranges::count(wanted, true) == 0)
        return;
    const std::vector<CommunicatorInstances> communicators = matchCollectives(trace.index(), wanted, stop);
    std::vector<std::tuple<const CommunicatorInstances*, std::size_t, std::size_t>> pieces;
    for (const CommunicatorInstances& instances : communicators) {
        for (std::size_t first = 0, last = 0; first < instances.size(); first = last) {
            while (last < instances.size() && instances.firsts[last] < instances.firsts[first] + partsOfABatch)
                ++last;
            pieces.emplace_back(&instances, first, last);
        }
    }
    const QueryProgress progress(stop, pieces.size());
    forEachInParallel(pieces.size(), [&](std::size_t i) {
        progress.advance();
        const auto [instances, first, last] = pieces[i];
        visit(*instances, first, last);
    });
}

} // namespace

std::vector<CollectiveStreak> surveyCollectives(const Trace& trace, const std::stop_token& stop)
{
    const std::vector<LocationId> locations = locationsInShare(trace, {});
    std::vector<std::vector<CollectiveStreak>> streaks(locations.size() + 1);
    const QueryProgress progress(stop, locations.size());
    forEachInParallel(locations.size(), [&](std::size_t i) {
        progress.advance();
        streaks[i] = streaksOf(trace.index(), locations[i]);
    });
    return joined(std::move(streaks));
}

CollectivePlan planCollectives(const Trace& trace, std::uint64_t leastParts, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    std::uint64_t parts = 0;
    for (const LocationId location : matchingLocations(definitions, {}))
        parts += trace.index()[location].collectives.size;
    CollectivePlan plan{{}, std::vector<bool>(definitions.communicators.size(), parts < leastParts)};
    if (parts < leastParts)
        return plan;
    for (CollectiveStreak& streak : joined(askShards(surveyCollectives, trace, stop)))
        plan.orderly[streak.communicator].push_back(std::move(streak));
    std::erase_if(plan.orderly, [&](const auto& entry) {
        const bool large = entry.second.front().count * entry.second.size() >= std::max(leastParts, parts / 32);
        plan.others[indexOf(entry.first)] = !large || !areOrderly(definitions, entry.second);
        return static_cast<bool>(plan.others[indexOf(entry.first)]);
    });
    return plan;
}

std::shared_ptr<const CollectivePlan> usualCollectivePlan(const Trace& trace, const std::stop_token& stop)
{
    return keptResult<CollectivePlan>(trace, stop, [&] { return planCollectives(trace, partsOfABatch, stop); });
}

void visitCollectiveBatches(const Trace& trace, const CollectivePlan& plan, const BatchVisitor& visit,
                            const std::stop_token& stop)
{
    const ServerShare share = trace.share();
    for (const auto& entry : plan.orderly) {
        const std::vector<CollectiveStreak>& members = entry.second;
        const std::size_t first = members.front().marks.size() * share.member / share.members;
        const std::size_t last = members.front().marks.size() * (share.member + 1) / share.members;
        const std::size_t step = std::max<std::size_t>(partsOfABatch / partsBetweenMarks / members.size(), 1);
        const std::size_t batches = (last - first + step - 1) / step;
        const QueryProgress progress(stop, batches);
        forEachInParallel(batches, [&](std::size_t i) {
            progress.advance();
            const std::size_t mark = first + i * step;
            const CommunicatorInstances batch = readBatch(trace.index(), members, mark, std::min(mark + step, last));
            visit(batch, 0, batch.size());
        });
    }
    visitMatchedBatches(trace, plan.others, visit, stop);
}

CommunicatorInstances instancesAround(const Index& index, const CollectivePlan& plan, CommunicatorId communicator,
                                      const CollectiveShare& part, const std::stop_token& stop)
{
    const auto members = plan.orderly.find(communicator);
    if (members == plan.orderly.end())
        return std::move(matchCollectives(index, communicator, stop).front());
    const auto& marks = std::ranges::find(members->second, part.location, &CollectiveStreak::location)->marks;
    const std::size_t next = std::ranges::upper_bound(marks, part.row) - marks.begin();
    return readBatch(index, members->second, next - 1, next);
}

} // namespace warpline
