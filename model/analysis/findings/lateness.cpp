#include "model/analysis/findings/lateness.h"

#include "model/analysis/findings/gpu_ledger.h"
#include "model/analysis/findings/work_profile.h"
#include "model/query/calls.h"
#include "model/report/units.h"

#include <fmt/format.h>

#include <cmath>

namespace warpline::lateness {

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
