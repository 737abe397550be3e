#include "model/analysis/waits/wait_store.h"

#include "model/query/in_parallel.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace warpline {
namespace {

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

void settleWaits(LocationWaits& location)
{
    std::vector<StoredWait>& waits = location.waits;
    // They come in long sorted runs, which a merge sort takes in its stride and a quicksort does not.
    std::stable_sort(waits.begin(), waits.end(),
                     [](const StoredWait& left, const StoredWait& right) { return waitComesBefore(left, right); });
    const auto sameCall
        = [](const StoredWait& left, const StoredWait& right) { return waitingCallOf(left) == waitingCallOf(right); };
    waits.erase(std::unique(waits.begin(), waits.end(), sameCall), waits.end());
    waits.shrink_to_fit();

    if (!std::ranges::is_sorted(waits, {}, &StoredWait::end)) {
        for (const StoredWait& wait : waits)
            location.reach.push_back(location.reach.empty() ? wait.end : std::max(wait.end, location.reach.back()));
    }
    if (!std::ranges::is_sorted(waits, {}, waitingCallOf)) {
        location.byCall.resize(waits.size());
        std::iota(location.byCall.begin(), location.byCall.end(), std::size_t{0});
        std::ranges::sort(location.byCall, {}, [&](std::size_t number) { return waitingCallOf(waits[number]); });
    }
}

} // namespace

WaitGatherer::WaitGatherer(const Definitions& definitions)
    : m_mutexes(definitions.locations.size())
{
    m_store.locations.resize(definitions.locations.size());
    for (std::size_t i = 0; i < definitions.locations.size(); ++i) {
        m_firstLanes.push_back(m_store.lanes.size());
        for (std::uint32_t number = 0; number < definitions.locations[i].lanes; ++number)
            m_store.lanes.push_back({static_cast<LocationId>(i), number});
    }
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
    const std::scoped_lock lock(m_mutexes[indexOf(location)]);
    std::vector<StoredWait>& all = m_store.locations[indexOf(location)].waits;
    all.insert(all.end(), waits.begin(), waits.end());
}

WaitStates::Store WaitGatherer::finish(const std::stop_token& stop)
{
    forEachInParallel(m_store.locations.size(), [&](std::size_t i) {
        throwIfStopped(stop);
        settleWaits(m_store.locations[i]);
    });
    return std::move(m_store);
}

WaitStates::WaitStates(std::shared_ptr<const Store> store)
    : m_store(std::move(store))
{
}

std::size_t WaitStates::size(LocationId location) const
{
    return indexOf(location) < m_store->locations.size() ? m_store->locations[indexOf(location)].waits.size() : 0;
}

Wait WaitStates::at(LocationId location, std::size_t number) const
{
    const StoredWait& wait = m_store->locations[indexOf(location)].waits[number];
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
    const std::size_t first = own.reach.empty()
        ? std::ranges::upper_bound(own.waits, range.from.count(), {}, &StoredWait::end) - own.waits.begin()
        : std::ranges::upper_bound(own.reach, range.from.count()) - own.reach.begin();
    const std::size_t last
        = std::ranges::lower_bound(own.waits, range.to.count(), {}, &StoredWait::start) - own.waits.begin();
    return {first, std::max(first, last)};
}

std::optional<Wait> WaitStates::of(CallId call) const
{
    const LocationId location = call.lane.location;
    if (size(location) == 0)
        return std::nullopt;
    const LocationWaits& own = m_store->locations[indexOf(location)];
    const WaitingCallKey key(call.lane.number, call.record);
    std::size_t number = own.waits.size();
    if (own.byCall.empty()) {
        number = std::ranges::lower_bound(own.waits, key, {}, waitingCallOf) - own.waits.begin();
    } else {
        const auto found
            = std::ranges::lower_bound(own.byCall, key, {}, [&](std::size_t i) { return waitingCallOf(own.waits[i]); });
        number = found == own.byCall.end() ? number : *found;
    }
    if (number == own.waits.size() || waitingCallOf(own.waits[number]) != key)
        return std::nullopt;
    return at(location, number);
}

} // namespace warpline
