#include "model/analysis/findings/wait_ledger.h"

#include "model/analysis/findings/work_profile.h"
#include "model/query/in_parallel.h"
#include "model/query/operation_reader.h"
#include "model/query/query_progress.h"

#include <atomic>
#include <utility>

namespace warpline::lateness {
namespace {

constexpr std::size_t noParty = SIZE_MAX;

/// A thread's waits of one side are looked into at no more than this many points, spread by the time waited.
constexpr double tracedPoints = 1000;

Side sideOf(WaitPattern pattern)
{
    return pattern == WaitPattern::LateSender  ? Senders
        : pattern == WaitPattern::LateReceiver ? Receivers
                                               : Collectives;
}

double lengthOf(TimeRange range)
{
    return static_cast<double>(range.length().count());
}

/// They are clipped.
template <class Visit>
void visitWaits(const WaitStates& states, LocationId location, TimeRange range, Visit&& visit)
{
    const auto numbers = states.near(location, range);
    for (std::size_t number = numbers.first; number < numbers.second; ++number) {
        Wait wait = states.at(location, number);
        wait.range = {std::max(wait.range.from, range.from), std::min(wait.range.to, range.to)};
        if (wait.range.from < wait.range.to)
            visit(wait);
    }
}

/// The share of a wait at a collective that its cause lost to each side since the collective before, beyond what the
/// waiting thread lost. Only the waits for which `isBooked` holds count, since a finding must have one to show.
template <class IsBooked>
SideTimes sharePassedOn(const Trace& trace, const WaitStates& states, const Wait& wait, TimeRange window,
                        IsBooked isBooked)
{
    const auto rows = trace.index().read(trace.index()[wait.call.lane.location].collectives);
    const ColumnReader& ends = rows.column(&CollectiveRow::end);
    const std::uint64_t next = ends.lowerBound(storedTime(wait.range.from) + 1);
    const TimeRange since{std::max(window.from, Nanoseconds(next > 0 ? ends[next - 1] : 0)), wait.range.to};
    const auto lostBy = [&](CallId call) {
        SideTimes lost{};
        visitWaits(states, call.lane.location, since, [&](const Wait& other) {
            if (const Side side = sideOf(other.pattern); side != Collectives && isBooked(other))
                lost[side] += lengthOf(other.range);
        });
        return lost;
    };
    SideTimes shares = lostBy(wait.cause);
    const double total = sumOf(shares);
    const double share = std::clamp((total - sumOf(lostBy(wait.call))) / lengthOf(wait.range), 0.0, 1.0);
    for (double& part : shares)
        part = share > 0 ? part / total * share : 0;
    return shares;
}

/// Whether a message also goes the other way as the wait ends, so that the two ranks meet as at a barrier.
bool isExchange(const Trace& trace, const Wait& wait)
{
    constexpr std::uint64_t reach = 32;
    const bool ownSend = wait.pattern == WaitPattern::LateSender;
    const LocationId sender = (ownSend ? wait.call : wait.cause).lane.location;
    const ProcessId receiver = trace.definitions()[(ownSend ? wait.cause : wait.call).lane.location].process;
    const auto rows = trace.index().read(trace.index()[sender].messages.rows);
    const ColumnReader& receivers = rows.column(&MessageRow::receiver);
    const ColumnReader& sends = rows.column(&MessageRow::sendTime);
    const ColumnReader& lateRankTimes = rows.column(ownSend ? &MessageRow::receiveTime : &MessageRow::sendTime);
    const std::uint64_t next = sends.lowerBound(storedTime(wait.range.to));
    const Nanoseconds margin = wait.range.length() / 2;
    for (std::uint64_t row = next - std::min(next, reach); row < std::min(next + reach, rows.size()); ++row) {
        if (receivers[row] == indexOf(receiver) && Nanoseconds(sends[row]) <= wait.range.to + margin
            && Nanoseconds(lateRankTimes[row]) >= wait.range.to - margin)
            return true;
    }
    return false;
}

/// When a GPU's kernels compute, as ascending ranges that do not touch.
std::vector<TimeRange> computingRanges(const Trace& trace, const Party& party, TimeRange window)
{
    const WorkProfile computing = workProfile(trace, party.locations, window);
    std::vector<TimeRange> all;
    for (const LocationId stream : party.locations) {
        const OperationReader reader(trace.index(), stream);
        reader.rows.scan(0, reader.startingIn(window).second, [&](std::uint64_t /*number*/, const OperationRow& row) {
            if (row.kind == indexOf(OperationKind::Kernel) && computing.contains(static_cast<FunctionId>(row.function)))
                all.push_back({Nanoseconds(row.start), Nanoseconds(row.start + row.duration)});
        });
    }
    std::ranges::sort(all, {}, &TimeRange::from);
    std::vector<TimeRange> merged;
    for (const TimeRange range : all) {
        if (merged.empty() || merged.back().to < range.from)
            merged.push_back(range);
        merged.back().to = std::max(merged.back().to, range.to);
    }
    return merged;
}

struct Ledger {
    const Trace& trace;
    const Scope& scope;
    WaitStates states;
    CallFilter filter;
    std::vector<std::size_t> partyOf; ///< For each location.
    std::vector<bool> followed; ///< For each location, whether it is the first of a party.

    bool keeps(const Wait& wait) const { return filter.keepsAll() || filter.keeps(queryCall(trace, wait.call)); }

    void book(Party& party, const Wait& wait, double time, std::map<std::size_t, Wait>& longestFor) const
    {
        const Side side = sideOf(wait.pattern);
        const std::size_t cause = partyOf[indexOf(wait.cause.lane.location)];
        if (cause == noParty || time <= 0)
            return;
        party.waited[side] += time;
        party.waitedFor[cause][side] += time;
        for (Wait* longest : {&party.longest[side], &longestFor[cause]}) {
            if (wait.range.length() > longest->range.length())
                *longest = wait;
        }
    }

    void bookThread(Party& party, std::map<std::size_t, Wait>& longestFor) const
    {
        const auto isBooked = [&](const Wait& wait) {
            return followed[indexOf(wait.call.lane.location)] && partyOf[indexOf(wait.cause.lane.location)] != noParty
                && keeps(wait);
        };
        SideTimes untraced{};
        visitWaits(states, party.locations.front(), scope.range, [&](const Wait& wait) {
            if (!keeps(wait))
                return;
            book(party, wait, lengthOf(wait.range), longestFor);
            const Side own = sideOf(wait.pattern);
            untraced[own] += lengthOf(wait.range);
            if (untraced[own] < lengthOf(scope.range) / tracedPoints)
                return;
            const double time = std::exchange(untraced[own], 0);
            if (own != Collectives) {
                party.inExchanges[own] += isExchange(trace, wait) ? time : 0;
                return;
            }
            const SideTimes shares = sharePassedOn(trace, states, wait, scope.range, isBooked);
            for (const Side side : sides)
                party.passedOn[side] += shares[side] * time;
        });
        for (const auto& entry : workProfile(trace, party.locations, scope.range))
            party.work += entry.second;
        const Lane lane(trace.index(), {party.locations.front(), 0});
        party.unrecorded = lengthOf(scope.range) - recordedTime(lane, scope.range);
    }

    void bookGpu(Party& party, std::map<std::size_t, Wait>& longestFor) const
    {
        std::vector<Wait> waits;
        for (const LocationId stream : party.locations)
            visitWaits(states, stream, scope.range, [&](const Wait& wait) { waits.push_back(wait); });
        std::erase_if(waits, [&](const Wait& wait) { return !keeps(wait); });
        std::ranges::sort(waits, {}, [](const Wait& wait) { return wait.range.from; });
        const std::vector<TimeRange> computing = computingRanges(trace, party, scope.range);
        Nanoseconds booked{};
        for (const Wait& wait : waits) {
            const TimeRange fresh{std::max(wait.range.from, booked), std::max(wait.range.to, booked)};
            double time = lengthOf(fresh);
            for (auto busy = std::ranges::upper_bound(computing, fresh.from, {}, &TimeRange::to);
                 busy != computing.end() && busy->from < fresh.to; ++busy)
                time -= lengthOf({std::max(busy->from, fresh.from), std::min(busy->to, fresh.to)});
            book(party, wait, time, longestFor);
            booked = fresh.to;
        }
        party.work = lengthOf(scope.range) - sumOf(party.waited);
    }
};

} // namespace

std::vector<Party> partiesOf(const Trace& trace, const Scope& scope, LocationKind kind, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    const std::size_t count = definitions.locations.size();
    Ledger ledger{trace,
                  scope,
                  queryWaitStates(trace, stop),
                  CallFilter(definitions, scope.filter),
                  std::vector<std::size_t>(count, noParty),
                  std::vector<bool>(count)};
    std::vector<std::atomic<bool>> involved(count);
    forEachInParallel(count, [&](std::size_t i) {
        throwIfStopped(stop);
        if (definitions.locations[i].kind != kind)
            return;
        visitWaits(ledger.states, static_cast<LocationId>(i), scope.range, [&](const Wait& wait) {
            for (const std::size_t end : {i, indexOf(wait.cause.lane.location)}) {
                if (!involved[end])
                    involved[end] = true;
            }
        });
    });

    std::vector<Party> parties;
    std::map<std::pair<ProcessId, std::int64_t>, std::size_t> places;
    for (std::size_t i = 0; i < count; ++i) {
        const Location& location = definitions.locations[i];
        if (location.kind == kind && involved[i]
            && places.try_emplace({location.process, location.device}, parties.size()).second)
            parties.push_back({location.process, {static_cast<LocationId>(i)}, scope.filter.hasRank(location.process)});
    }
    for (std::size_t i = 0; i < count; ++i) {
        const Location& location = definitions.locations[i];
        const auto place = places.find({location.process, location.device});
        if (location.kind != kind || place == places.end())
            continue;
        ledger.partyOf[i] = place->second;
        std::vector<LocationId>& own = parties[place->second].locations;
        ledger.followed[i] = indexOf(own.front()) == i;
        if (kind == LocationKind::Stream && !ledger.followed[i])
            own.push_back(static_cast<LocationId>(i));
    }

    const QueryProgress progress(stop, parties.size());
    std::vector<std::map<std::size_t, Wait>> longestFor(parties.size());
    forEachInParallel(parties.size(), [&](std::size_t i) {
        progress.advance();
        if (kind == LocationKind::Stream)
            ledger.bookGpu(parties[i], longestFor[i]);
        else
            ledger.bookThread(parties[i], longestFor[i]);
    });
    for (std::size_t i = 0; i < parties.size(); ++i) {
        for (const auto& [cause, wait] : longestFor[i]) {
            if (parties[i].counted && wait.range.length() > parties[cause].longestCaused.range.length())
                parties[cause].longestCaused = wait;
        }
    }
    return parties;
}

} // namespace warpline::lateness
