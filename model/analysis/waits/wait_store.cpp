#include "model/analysis/waits/wait_store.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace warpline {
namespace {

constexpr std::size_t waitsHeldAtOnce = 1 << 17;

using WaitingCallKey = std::pair<std::uint64_t, std::uint64_t>;

WaitingCallKey waitingCallOf(const StoredWait& wait)
{
    return {std::uint64_t{wait.lane}, std::uint64_t{wait.record}};
}

/// Of one call's waits, the one that counts comes first: the longest, but a late receiver only if there is no other.
bool waitComesBefore(const StoredWait& left, const StoredWait& right)
{
    if (left.start != right.start)
        return left.start < right.start;
    const auto key = [](const StoredWait& wait) {
        return std::tuple(waitingCallOf(wait), wait.pattern == indexOf(WaitPattern::LateReceiver), -wait.end,
                          std::uint64_t{wait.causeLane}, std::uint64_t{wait.causeRecord}, std::uint64_t{wait.pattern});
    };
    return key(left) < key(right);
}

std::vector<Nanoseconds> runningWaitTotals(const std::vector<StoredWait>& waits)
{
    std::vector<Nanoseconds> totals;
    totals.reserve(waits.size() + 1);
    std::int64_t total = 0;
    std::int64_t reached = 0;
    for (const StoredWait& wait : waits) {
        reached = std::max(reached, wait.start);
        totals.emplace_back(total - (reached - wait.start));
        total += std::max(reached, wait.end) - reached;
        reached = std::max(reached, wait.end);
    }
    totals.emplace_back(total);
    return totals;
}

} // namespace

LocationWaits settleWaits(std::vector<StoredWait> waits, SectionWriter& out)
{
    if (waits.empty())
        return {};
    // They come in long sorted runs, which a merge sort takes in its stride and a quicksort does not.
    std::stable_sort(waits.begin(), waits.end(),
                     [](const StoredWait& left, const StoredWait& right) { return waitComesBefore(left, right); });
    const auto sameCall
        = [](const StoredWait& left, const StoredWait& right) { return waitingCallOf(left) == waitingCallOf(right); };
    waits.erase(std::unique(waits.begin(), waits.end(), sameCall), waits.end());

    std::vector<std::int64_t> reach;
    if (!std::ranges::is_sorted(waits, {}, &StoredWait::end)) {
        for (const StoredWait& wait : waits)
            reach.push_back(reach.empty() ? wait.end : std::max(wait.end, reach.back()));
    }
    std::vector<std::size_t> byCall;
    if (!std::ranges::is_sorted(waits, {}, waitingCallOf)) {
        byCall.resize(waits.size());
        std::iota(byCall.begin(), byCall.end(), std::size_t{0});
        std::ranges::sort(byCall, {}, [&](std::size_t number) { return waitingCallOf(waits[number]); });
    }
    return {waits.size(), out.append(waits), out.append(reach), out.append(byCall),
            out.append(runningWaitTotals(waits))};
}

WaitGatherer::WaitGatherer(const Definitions& definitions, SectionWriter& out)
    : m_out(out)
{
    for (std::size_t lanes = 0; const Location& location : definitions.locations)
        m_firstLanes.push_back(std::exchange(lanes, lanes + location.lanes));
}

StoredWait WaitGatherer::pack(const Wait& wait) const
{
    return {wait.range.from.count(),
            wait.range.to.count(),
            wait.call.record,
            indexOf(wait.pattern),
            wait.call.lane.number,
            wait.cause.record,
            m_firstLanes[indexOf(wait.cause.lane.location)] + wait.cause.lane.number};
}

void WaitGatherer::add(LocationId location, std::span<const StoredWait> waits)
{
    if (waits.empty())
        return;
    const std::scoped_lock lock(m_mutex);
    std::vector<StoredWait>& held = m_held[location];
    held.insert(held.end(), waits.begin(), waits.end());
    m_heldCount += waits.size();
    // Runs of a few waits each would cost more to list than to hold.
    if (m_heldCount > std::max(waitsHeldAtOnce, 64 * m_held.size()))
        spill();
}

void WaitGatherer::spill()
{
    for (const auto& [location, waits] : std::exchange(m_held, {}))
        m_runs.push_back({location, m_out.append(waits)});
    m_heldCount = 0;
}

std::vector<WaitRun> WaitGatherer::finish()
{
    spill();
    return std::move(m_runs);
}

WaitStates::WaitStates(std::shared_ptr<const Store> store)
    : m_store(std::move(store))
{
}

std::size_t WaitStates::size(LocationId location) const
{
    return indexOf(location) < m_store->locations.size() ? m_store->locations[indexOf(location)].count : 0;
}

Wait WaitStates::at(LocationId location, std::size_t number) const
{
    const StoredWait& wait = m_store->sections.values<StoredWait>(m_store->locations[indexOf(location)].waits)[number];
    return {static_cast<WaitPattern>(wait.pattern),
            {Nanoseconds(wait.start), Nanoseconds(wait.end)},
            {{location, static_cast<std::uint32_t>(wait.lane)}, wait.record},
            {m_store->lanes[wait.causeLane], wait.causeRecord}};
}

std::pair<std::size_t, std::size_t> WaitStates::near(LocationId location, TimeRange range) const
{
    if (size(location) == 0)
        return {};
    const LocationWaits& own = m_store->locations[indexOf(location)];
    const auto waits = m_store->sections.values<StoredWait>(own.waits);
    const auto reach = m_store->sections.values<std::int64_t>(own.reach);
    const std::size_t first = reach.empty()
        ? std::ranges::upper_bound(waits, range.from.count(), {}, &StoredWait::end) - waits.begin()
        : std::ranges::upper_bound(reach, range.from.count()) - reach.begin();
    const std::size_t last = std::ranges::lower_bound(waits, range.to.count(), {}, &StoredWait::start) - waits.begin();
    return {first, std::max(first, last)};
}

std::optional<Wait> WaitStates::of(CallId call) const
{
    const LocationId location = call.lane.location;
    if (size(location) == 0)
        return std::nullopt;
    const LocationWaits& own = m_store->locations[indexOf(location)];
    const auto waits = m_store->sections.values<StoredWait>(own.waits);
    const auto byCall = m_store->sections.values<std::size_t>(own.byCall);
    const WaitingCallKey key(call.lane.number, call.record);
    std::size_t number = waits.size();
    if (byCall.empty()) {
        number = std::ranges::lower_bound(waits, key, {}, waitingCallOf) - waits.begin();
    } else {
        const auto found
            = std::ranges::lower_bound(byCall, key, {}, [&](std::size_t i) { return waitingCallOf(waits[i]); });
        number = found == byCall.end() ? number : *found;
    }
    if (number == waits.size() || waitingCallOf(waits[number]) != key)
        return std::nullopt;
    return at(location, number);
}

Nanoseconds WaitStates::before(LocationId location, Nanoseconds time) const
{
    if (size(location) == 0)
        return {};
    const LocationWaits& own = m_store->locations[indexOf(location)];
    const auto waits = m_store->sections.values<StoredWait>(own.waits);
    const std::size_t begun = std::ranges::lower_bound(waits, time.count(), {}, &StoredWait::start) - waits.begin();
    if (begun == 0)
        return {};
    // From the start of the last wait, the total rises with the clock until it is what the next wait finds.
    const auto totals = m_store->sections.values<Nanoseconds>(own.totals);
    return std::min(totals[begun - 1] + time - Nanoseconds(waits[begun - 1].start), totals[begun]);
}

} // namespace warpline
