#include "model/analysis/findings/lateness.h"

#include "model/analysis/findings/gpu_ledger.h"
#include "model/index/index.h"
#include "model/query/calls.h"
#include "model/report/units.h"

#include <fmt/format.h>

#include <cmath>

namespace warpline::lateness {
namespace {

/// The slowest rank's functions are held against those of at most this many others.
constexpr std::size_t mostCompared = 32;

std::string nameOf(const Definitions& definitions, const Split& split, std::size_t place)
{
    const Party& party = split.parties[place];
    const std::string& name = definitions[party.rank].name;
    if (std::ranges::count(split.parties, party.rank, &Party::rank) == 1)
        return name;
    return fmt::format("{} · GPU {}", name, definitions[party.locations.front()].device);
}

std::string placeOf(const Definitions& definitions, FunctionId function)
{
    return function == FunctionId::None ? "outside all recorded calls"
                                        : fmt::format("in {}", gpu::spokenName(definitions[function]));
}

Evidence evidenceOf(const Trace& trace, const Wait& wait)
{
    const Definitions& definitions = trace.definitions();
    const ProcessId waiting = definitions[wait.call.lane.location].process;
    const ProcessId late = definitions[wait.cause.lane.location].process;
    const Nanoseconds margin = wait.range.length() / 2 + Nanoseconds{1};
    Evidence evidence{fmt::format("{} waits {} for {} {}", definitions[waiting].name,
                                  formatDuration(wait.range.length()), definitions[late].name,
                                  placeOf(definitions, queryCall(trace, wait.call).function)),
                      {std::max(wait.range.from - margin, Nanoseconds{0}),
                       std::min(wait.range.to + margin, definitions.wholeRange().to)},
                      wait.call,
                      {std::min(waiting, late)}};
    if (waiting != late)
        evidence.ranks.push_back(std::max(waiting, late));
    return evidence;
}

struct Excess {
    FunctionId function = FunctionId::None;
    double time = 0; ///< In that function.
    double total = 0;
};

/// Where the slowest party spends more than the light ones do on average, on the locations that `locationsOf` gives.
template <class LocationsOf>
Excess excessOf(const Trace& trace, TimeRange range, const Split& split, const std::stop_token& stop,
                LocationsOf locationsOf)
{
    std::vector<std::size_t> others;
    for (std::size_t i = 0; i < split.parties.size(); ++i) {
        if (!std::ranges::binary_search(split.heavy, i))
            others.push_back(i);
    }
    WorkProfile more = workProfile(trace, locationsOf(split.parties[split.slowest]), range);
    const std::size_t compared = std::min(others.size(), mostCompared);
    for (std::size_t i = 0; i < compared; ++i) {
        throwIfStopped(stop);
        const Party& other = split.parties[others[i * others.size() / compared]];
        for (const auto& [function, time] : workProfile(trace, locationsOf(other), range))
            more[function] -= time / static_cast<double>(compared);
    }
    Excess excess;
    for (const auto& [function, time] : more) {
        excess.total += time;
        if (time > excess.time)
            excess = {function, time, excess.total};
    }
    return excess;
}

std::vector<LocationId> firstThreadOf(const Trace& trace, ProcessId rank)
{
    const auto locations = trace.index().locationsOf(rank);
    for (std::size_t i = locations.first; i < locations.second; ++i) {
        const Location& location = trace.definitions().locations[i];
        if (location.kind == LocationKind::Thread && location.lanes > 0)
            return {static_cast<LocationId>(i)};
    }
    return {};
}

std::vector<LocationId> streamsOf(const Trace& trace, ProcessId rank)
{
    std::vector<LocationId> streams;
    const auto locations = trace.index().locationsOf(rank);
    for (std::size_t i = locations.first; i < locations.second; ++i) {
        if (trace.definitions().locations[i].kind == LocationKind::Stream)
            streams.push_back(static_cast<LocationId>(i));
    }
    return streams;
}

bool waitsForGpu(const Definitions& definitions, FunctionId id)
{
    if (id == FunctionId::None)
        return false;
    const gpu::HostRole role = gpu::hostRoleOf(definitions[id]);
    return role == gpu::HostRole::Sync || role == gpu::HostRole::BlockingCopy || role == gpu::HostRole::AsyncCopy;
}

/// Says what lies behind a host's excess in a call that waits for the GPU, and mends the title and advice to suit.
std::string causeOnGpu(const Trace& trace, TimeRange range, const Split& split, const Excess& host, Finding& finding,
                       const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    const std::string name = nameOf(definitions, split, split.slowest);
    const std::string waits = fmt::format("{} waits {} longer for its GPU {}", name, formatDuration(host.time),
                                          placeOf(definitions, host.function));
    if (streamsOf(trace, split.parties[split.slowest].rank).empty())
        return waits + ".";
    const Excess device
        = excessOf(trace, range, split, stop, [&](const Party& party) { return streamsOf(trace, party.rank); });
    if (device.time >= host.time / 3) {
        return fmt::format("{}, because the GPU spends {} more {}.", waits, formatDuration(device.time),
                           placeOf(definitions, device.function));
    }
    if (device.total >= host.time / 3)
        return fmt::format("{}, because the GPU has {} more work.", waits, formatDuration(device.total));
    if (split.heavy.size() == 1)
        finding.title = name + " is held up by its GPU";
    finding.advice = "See whether the ranks share a GPU and take turns on it. If so, give each its own, or use MPS. "
                     "Otherwise, see what the late rank's work on the GPU waits for.";
    return waits + ", although its kernels and copies do not take that much longer.";
}

std::string unevenTitle(const Definitions& definitions, const Split& split)
{
    std::vector<ProcessId> ranks;
    for (const std::size_t i : split.heavy)
        ranks.push_back(split.parties[i].rank);
    const std::string list = formatRanks(ranks);
    // Where a rank has several GPUs, neither a count nor a list of ranks would be true.
    const bool byRank = std::ranges::adjacent_find(split.parties, {}, &Party::rank) == split.parties.end();
    const char* const noun = byRank ? "ranks" : "GPUs";
    if (split.heavy.size() * 2 > split.parties.size()) {
        const auto lightest = std::ranges::min_element(split.parties, {}, &Party::work) - split.parties.begin();
        return split.heavy.size() + 1 == split.parties.size()
            ? fmt::format("{} has less work than the others", nameOf(definitions, split, lightest))
            : fmt::format("{} of {} {} have too little work", split.parties.size() - split.heavy.size(),
                          split.parties.size(), noun);
    }
    if (ranks.size() > 1)
        return byRank && list.size() <= 16
            ? fmt::format("Ranks {} are overloaded", list)
            : fmt::format("{} of {} {} are overloaded", ranks.size(), split.parties.size(), noun);
    constexpr std::array<std::string_view, sides.size()> symptoms{" and sends late", " and receives late", ""};
    return fmt::format("{} is overloaded{}", nameOf(definitions, split, split.slowest),
                       symptoms[std::ranges::max_element(split.uneven) - split.uneven.begin()]);
}

} // namespace

Finding unevenWorkFinding(const Trace& trace, const Scope& scope, const Split& split, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    const Party& slowest = split.parties[split.slowest];
    const std::string name = nameOf(definitions, split, split.slowest);
    const double gap = slowest.work - split.othersWork;
    const std::string cost = formatDuration(sumOf(split.uneven));
    const bool pair = split.parties.size() == 2;
    const std::string others = pair ? nameOf(definitions, split, 1 - split.slowest)
        : split.heavy.size() > 1    ? "the lighter ranks"
                                    : "the others";
    const Excess excess = excessOf(trace, scope.range, split, stop, [](const Party& party) { return party.locations; });
    const auto where = [&](const Excess& found) {
        return found.time < gap / 5 ? std::string("No single function stands out.")
                                    : fmt::format("{} spends {} more {}.", name, formatDuration(found.time),
                                                  placeOf(definitions, found.function));
    };

    Finding finding{"late-rank", unevenTitle(definitions, split)};
    finding.cost = Nanoseconds(std::llround(sumOf(split.uneven)));
    finding.evidence = {evidenceOf(trace, slowest.longestCaused)};
    finding.advice = "Spread the work more evenly. If the ranks do get equal shares, look for work that only some do, "
                     "such as output, and for a slow or shared node.";
    if (!split.gpus) {
        constexpr std::array<std::string_view, sides.size()> places{"in receives", "in sends", "at collectives"};
        const std::string cause = excess.time >= gap / 5 && waitsForGpu(definitions, excess.function)
            ? causeOnGpu(trace, scope.range, split, excess, finding, stop)
            : where(excess);
        finding.sentence = fmt::format(
            "{} works for {} and {} for {}{}. {} Waiting for that, mostly {}, costs the average rank {}.", name,
            formatDuration(slowest.work), others, formatDuration(split.othersWork), pair ? "" : " on average", cause,
            places[std::ranges::max_element(split.uneven) - split.uneven.begin()], cost);
        if (excess.function != FunctionId::None && definitions[excess.function].group == Group::Overhead)
            finding.caveat = "That function is the recording tool's own, so a run that is not recorded may be even.";
        return finding;
    }
    std::string cause = fmt::format("Its kernels and copies take {} longer than those of {}. {}",
                                    formatDuration(excess.total), others, where(excess));
    if (excess.total < gap / 2) {
        const Excess host = excessOf(trace, scope.range, split, stop,
                                     [&](const Party& party) { return firstThreadOf(trace, party.rank); });
        cause = "Its GPU's own work does not explain that, so look at its host. " + where(host);
        finding.title = name + " is late at NCCL collectives";
        finding.advice = "See what the late rank's host does before it launches the collective: loading data, logging "
                         "or collecting garbage, or too few cores.";
    }
    finding.sentence = fmt::format("{} waits {} less in NCCL kernels than {}, because it arrives last. {} "
                                   "Standing idle for it costs the average GPU {}.",
                                   name, formatDuration(gap), others, cause, cost);
    return finding;
}

Finding restFinding(const Trace& trace, const Split& split, Side side)
{
    const Definitions& definitions = trace.definitions();
    std::vector<double> caused(split.parties.size());
    double total = 0;
    Wait longest;
    const bool inExchanges = side == Collectives && split.restInExchanges > split.rest[side] / 10;
    const auto add = [&](const Party& party, Side shown) {
        if (party.longest[shown].range.length() > longest.range.length())
            longest = party.longest[shown];
        for (const auto& [cause, times] : party.waitedFor) {
            caused[cause] += times[shown];
            total += times[shown];
        }
    };
    // Also the ranks that the filter hides, since their waits may be passed on to the others.
    for (const Party& party : split.parties) {
        for (const Side shown : sides) {
            if (shown == side || inExchanges)
                add(party, shown);
        }
    }
    const std::size_t worst = std::ranges::max_element(caused) - caused.begin();
    const std::string name = nameOf(definitions, split, worst);
    const std::string cost = formatDuration(split.rest[side]);
    std::string detail = fmt::format("The one most waited for is {}, with {:.0f}% of these waits.", name,
                                     100 * caused[worst] / std::max(total, 1.0));
    if (split.restPassedOn[side] >= split.rest[side] / 10) {
        detail += fmt::format(" The delay spreads: {} of the cost is lost at the next collective.",
                              formatDuration(split.restPassedOn[side]));
    }
    const WorkProfile meanwhile = workProfile(trace, {longest.cause.lane.location}, longest.range);
    const auto top = std::ranges::max_element(meanwhile, {}, &WorkProfile::value_type::second);
    if (top != meanwhile.end() && top->first != FunctionId::None
        && top->second * 2 > static_cast<double>(longest.range.length().count()))
        detail += fmt::format(" During the longest wait, the late rank is {}.", placeOf(definitions, top->first));

    Finding finding;
    if (side == Senders) {
        finding = {"late-sender", "Messages are sent late",
                   fmt::format("Receives wait for sends that have not begun. Beyond what uneven work explains, that "
                               "costs the average rank {}. {}",
                               cost, detail),
                   "Send as soon as the data is ready, ahead of work that the message does not need. Or receive with "
                   "MPI_Irecv, and do other work before waiting."};
    } else if (side == Receivers) {
        finding
            = {"late-receiver", "Receives are posted late",
               fmt::format("Sends are blocked until their receive is posted. Beyond what uneven work explains, that "
                           "costs the average rank {}. {}",
                           cost, detail),
               "Post the receive early with MPI_Irecv. Or send with MPI_Isend, and do other work before waiting."};
    } else {
        const bool moves = inExchanges || caused[worst] < 0.75 * total;
        const char* meetings = split.gpus ? "NCCL collectives" : "collectives";
        if (inExchanges)
            meetings = split.restInExchanges > 0.9 * split.rest[side] ? "their exchanges of messages"
                                                                      : "collectives and exchanges of messages";
        finding
            = {"late-rank", moves ? "The imbalance moves from rank to rank" : name + " is late at collectives",
               fmt::format("Ranks reach {} at different times. Beyond what their totals of work explain, that costs "
                           "the average {} {}. {}",
                           meetings, split.gpus ? "GPU" : "rank", cost, detail),
               "Balance each step, not only the total, or synchronise less often so that the differences cancel. "
               "Where the steps are equal, look for noise: shared cores, unpinned ranks, file access."};
    }
    finding.cost = Nanoseconds(std::llround(split.rest[side]));
    finding.evidence = {evidenceOf(trace, longest)};
    return finding;
}

} // namespace warpline::lateness
