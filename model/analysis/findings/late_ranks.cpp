// Overloaded and late ranks, late senders and late receivers. They share one detector because they share the same
// waits.
#include "model/analysis/findings/lateness.h"
#include "model/index/index.h"

#include <algorithm>
#include <set>

namespace warpline {
namespace lateness {
namespace {

/// Shares of the window, below which waiting is taken for noise. All members of a collective wait for the unluckiest,
/// so noise adds up most there.
constexpr double leastUnevenShare = 0.04;
constexpr SideTimes leastRestShares{0.05, 0.05, 0.1};

/// How much more than the others an overloaded rank has to do.
constexpr double leastOverload = 1.08;

void findHeavyParties(Split& split)
{
    const std::vector<Party>& parties = split.parties;
    std::vector<double> caused(parties.size());
    double meanWork = 0;
    for (const Party& party : parties) {
        meanWork += party.work / static_cast<double>(parties.size());
        for (const auto& [cause, times] : party.waitedFor)
            caused[cause] += party.counted ? sumOf(times) : 0;
    }
    // Work that nobody waits for, such as that after the last exchange, holds nobody up.
    const auto holdsUp = [&](std::size_t i) { return caused[i] > std::max(0.0, (parties[i].work - meanWork) / 10); };
    for (std::size_t i = 0; i < parties.size(); ++i) {
        if (std::pair(holdsUp(i), parties[i].work) > std::pair(holdsUp(split.slowest), parties[split.slowest].work))
            split.slowest = i;
    }
    const double most = parties[split.slowest].work;
    if (!holdsUp(split.slowest) || most <= meanWork)
        return;
    for (std::size_t i = 0; i < parties.size(); ++i) {
        if (parties[i].work > (meanWork + most) / 2 && parties[i].work <= most && (!split.gpus || holdsUp(i)))
            split.heavy.push_back(i);
        else
            split.othersWork += parties[i].work;
    }
    split.othersWork /= static_cast<double>(std::max<std::size_t>(parties.size() - split.heavy.size(), 1));
}

/// The share of a party's waiting for senders or receivers that is an imbalance which moves: it meets its partners in
/// exchanges, and they wait for it as it does for them.
double shareInTurns(const std::vector<Party>& parties, std::size_t place, Side side)
{
    const Party& party = parties[place];
    double returned = 0;
    for (const auto& [cause, times] : party.waitedFor) {
        const auto back = parties[cause].waitedFor.find(place);
        const double own = times[Senders] + times[Receivers];
        if (back != parties[cause].waitedFor.end() && own > 0)
            returned += times[side] * std::min(1.0, 2 * (back->second[Senders] + back->second[Receivers]) / own);
    }
    return returned > 0 ? returned / party.waited[side] * party.inExchanges[side] / party.waited[side] : 0;
}

/// A party with less work than the slowest has to wait out the difference somewhere: first of all where it waits for
/// the heavy ones themselves, and then wherever their delay has spread to.
void splitWaitsOf(std::size_t place, double weight, Split& split)
{
    const Party& party = split.parties[place];
    SideTimes direct{};
    for (const auto& [cause, times] : party.waitedFor) {
        for (const Side side : sides)
            direct[side] += std::ranges::binary_search(split.heavy, cause) ? times[side] : 0;
    }
    SideTimes left = party.waited;
    double slack = split.heavy.empty() ? 0 : std::max(0.0, split.parties[split.slowest].work - party.work);
    const auto explain = [&](SideTimes from) {
        const double share = sumOf(from) > 0 ? std::clamp(slack / sumOf(from), 0.0, 1.0) : 0;
        for (const Side side : sides) {
            left[side] -= from[side] * share;
            slack -= from[side] * share;
            split.uneven[side] += from[side] * share * weight;
        }
    };
    explain(direct);
    explain(left);

    const double atCollectives = std::max(party.waited[Collectives], sumOf(party.passedOn));
    const double unexplained = atCollectives > 0 ? left[Collectives] / atCollectives : 0;
    split.rest[Collectives] += left[Collectives] * weight;
    for (const Side side : {Senders, Receivers}) {
        const double inTurns = shareInTurns(split.parties, place, side);
        const double passedOn = party.passedOn[side] * unexplained * (1 - inTurns) * weight;
        split.rest[side] += left[side] * (1 - inTurns) * weight + passedOn;
        split.restInExchanges += left[side] * inTurns * weight;
        split.restPassedOn[side] += passedOn;
        split.rest[Collectives] += left[side] * inTurns * weight - passedOn;
    }
}

std::size_t countKeptRanks(const Definitions& definitions, const Filter& filter)
{
    std::size_t count = 0;
    for (std::size_t rank = 0; rank < definitions.processes.size(); ++rank)
        count += !definitions.processes[rank].absent && filter.hasRank(static_cast<ProcessId>(rank));
    return count;
}

/// The parties, and those that neither wait nor are waited for.
std::size_t countGpusInCollectives(const Trace& trace, const Filter& filter, const std::vector<Party>& parties)
{
    std::set<std::pair<ProcessId, std::int64_t>> gpus;
    const auto add = [&](LocationId id) {
        if (const Location& location = trace.definitions()[id]; filter.hasRank(location.process))
            gpus.emplace(location.process, location.device);
    };
    for (const Party& party : parties)
        add(party.locations.front());
    for (std::size_t i = 0; i < trace.definitions().locations.size(); ++i) {
        const auto id = static_cast<LocationId>(i);
        if (trace.definitions()[id].kind == LocationKind::Stream && trace.index()[id].collectives.size > 0)
            add(id);
    }
    return gpus.size();
}

Split splitWaits(const Trace& trace, const Scope& scope, LocationKind kind, const std::stop_token& stop)
{
    Split split{kind == LocationKind::Stream, partiesOf(trace, scope, kind, stop)};
    if (split.parties.size() < 2 || std::ranges::none_of(split.parties, &Party::counted))
        return split;
    const std::size_t counted = split.gpus ? countGpusInCollectives(trace, scope.filter, split.parties)
                                           : countKeptRanks(trace.definitions(), scope.filter);
    findHeavyParties(split);
    double allWork = 0;
    for (std::size_t i = 0; i < split.parties.size(); ++i) {
        allWork += split.parties[i].work + split.parties[i].unrecorded;
        if (split.parties[i].counted)
            splitWaitsOf(i, 1 / static_cast<double>(counted), split);
    }
    // Where ranks do little but pass messages on, they wait for the network, and nobody could have come earlier.
    if (sumOf(split.rest) > allWork)
        split.rest = {};
    return split;
}

/// One hiccup does not make a pattern.
double restWithoutHiccup(const Split& split, Side side)
{
    double longest = 0;
    for (const Party& party : split.parties)
        longest = std::max(longest, static_cast<double>(party.longest[side].range.length().count()));
    return split.rest[side] - std::min(longest, split.rest[side] / 2);
}

} // namespace
} // namespace lateness

std::vector<Finding> findLateRanks(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    using namespace lateness;
    const Scope within{
        {std::max(scope.range.from, Nanoseconds{0}), std::min(scope.range.to, trace.definitions().wholeRange().to)},
        scope.filter};
    const auto window = static_cast<double>(within.range.length().count());
    if (window <= 0)
        return {};
    const Split hosts = splitWaits(trace, within, LocationKind::Thread, stop);
    const Split gpus = splitWaits(trace, within, LocationKind::Stream, stop);

    // A late rank keeps hosts and GPUs waiting at the same time, so only the costlier of the two counts.
    std::vector<Finding> findings;
    const Split& uneven = sumOf(gpus.uneven) > sumOf(hosts.uneven) ? gpus : hosts;
    if (sumOf(uneven.uneven) >= leastUnevenShare * window
        && uneven.parties[uneven.slowest].work >= leastOverload * uneven.othersWork)
        findings.push_back(unevenWorkFinding(trace, within, uneven, stop));
    for (const Side side : sides) {
        const Split& split = gpus.rest[side] > hosts.rest[side] ? gpus : hosts;
        if (restWithoutHiccup(split, side) >= leastRestShares[side] * window)
            findings.push_back(restFinding(trace, split, side));
    }
    return findings;
}

} // namespace warpline
