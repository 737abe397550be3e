// The finding of an overloaded rank or GPU, with the function that it has more of than the others.
#include "model/analysis/findings/gpu_ledger.h"
#include "model/analysis/findings/lateness.h"
#include "model/analysis/findings/work_profile.h"
#include "model/report/units.h"

#include <fmt/format.h>

#include <cmath>

namespace warpline::lateness {
namespace {

/// The slowest rank's functions are held against those of at most this many others.
constexpr std::size_t mostCompared = 32;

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

} // namespace warpline::lateness
