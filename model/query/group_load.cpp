#include "model/query/group_load.h"

#include "model/query/call_scanner.h"
#include "model/query/instance_sieve.h"
#include "model/query/lane_load.h"
#include "model/query/load_meter.h"
#include "model/query/share_queries.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

namespace warpline {

LoadMeter::LoadMeter(Trace trace, TimeSlices slices, const Filter& filter, const std::vector<Group>& groups)
    : m_trace(std::move(trace))
    , m_slices(std::move(slices))
    , m_duration(filter.duration)
    , m_groups(groups.size())
{
    const Definitions& definitions = m_trace.definitions();
    std::vector<std::uint32_t> groupSlots(definitions.groups.size());
    for (std::size_t i = 0; i < groups.size(); ++i)
        groupSlots[indexOf(groups[i])] = i + 1;
    const std::vector<bool> drawn = drawnFunctions(definitions, filter);
    for (std::size_t i = 0; i < drawn.size(); ++i)
        m_slots.push_back(drawn[i] ? groupSlots[indexOf(definitions.functions[i].shownGroup())] : 0);
}

std::vector<std::vector<double>> LoadMeter::timesOf(const std::vector<LaneId>& lanes,
                                                    const QueryProgress& progress) const
{
    std::vector<std::vector<double>> loads(m_groups, std::vector<double>(m_slices.size()));
    if (m_slices.size() == 0)
        return loads;
    const auto addLane = [&](LaneId id, SliceTimes& times) {
        const Lane lane(m_trace.index(), id);
        std::vector<std::uint32_t> slotOf(lane.functions.size());
        for (std::size_t number = 1; number < slotOf.size(); ++number)
            slotOf[number] = m_slots[indexOf(lane.functions[number].id)];
        const LaneLoad load{m_trace.index(), lane, m_slices, slotOf, progress, times};
        const auto rows = rowsIn(lane.times, m_slices.whole());
        const std::uint64_t spacing = lane.size() / std::max<std::uint64_t>(lane.layout.checkpoints.size, 1);
        if (std::ranges::any_of(slotOf, [](std::uint32_t slot) { return slot != 0; })) {
            if (m_duration.isSet())
                load.addByDuration(rows.first, rows.second, m_duration);
            else if (rows.second - rows.first > m_slices.size() * spacing)
                load.addFromCheckpoints(m_groups + 1);
            else
                load.addRecords(rows.first, rows.second);
        }
        progress.advance();
    };
    if (lanes.size() == 1) {
        SliceTimes times(m_slices, m_groups + 1);
        addLane(lanes.front(), times);
        times.addTo(loads);
    } else {
        tbb::enumerable_thread_specific<SliceTimes> parts([this] { return SliceTimes(m_slices, m_groups + 1); });
        tbb::parallel_for_each(lanes, [&](LaneId id) { addLane(id, parts.local()); });
        for (const SliceTimes& part : parts)
            part.addTo(loads);
    }
    return loads;
}

std::vector<std::vector<double>> LoadMeter::loadsOf(std::vector<std::vector<double>> times, const TimeSlices& slices)
{
    for (std::vector<double>& load : times) {
        for (std::size_t x = 0; x < load.size(); ++x)
            load[x] /= static_cast<double>(slices[x].length().count());
    }
    return times;
}

std::vector<std::vector<double>> LoadMeter::measure(const std::vector<LaneId>& lanes,
                                                    const QueryProgress& progress) const
{
    return loadsOf(timesOf(lanes, progress), m_slices);
}

std::vector<std::vector<double>> sliceTimesOfShare(const Trace& trace, const TimeSlices& slices, const Filter& filter,
                                                   const std::vector<Group>& groups, const std::stop_token& stop)
{
    const std::vector<LaneId> lanes = lanesOf(trace.definitions(), locationsInShare(trace, filter));
    return LoadMeter(trace, slices, filter, groups).timesOf(lanes, {stop, lanes.size()});
}

std::vector<std::vector<double>> queryGroupLoad(const Trace& trace, const TimeSlices& slices, const Filter& filter,
                                                const std::vector<Group>& groups, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryGroupLoad, trace, slices, filter, groups, stop);
    const auto add = [](std::vector<double>& sums, const std::vector<double>& more) {
        std::ranges::transform(sums, more, sums.begin(), std::plus{});
    };
    return LoadMeter::loadsOf(addedUp(askShards(sliceTimesOfShare, trace, slices, filter, groups, stop), add), slices);
}

std::vector<RowLoad> queryRowLoads(const Trace& trace, const RowLoadsQuery& query, const std::stop_token& stop)
{
    if (trace.peers())
        return filledIn(askShards(queryRowLoads, trace, query, stop), &RowLoad::groups);
    const auto isOwn = [&](const std::vector<LaneId>& row) { return !row.empty() && trace.owns(row.front().location); };
    std::size_t lanes = 0;
    for (const std::vector<LaneId>& row : query.rows)
        lanes += isOwn(row) ? row.size() : 0;
    const QueryProgress progress(stop, lanes);
    const LoadMeter meter(trace, query.slices, query.filter, query.groups);
    std::vector<RowLoad> rows(query.rows.size());
    tbb::parallel_for(std::size_t{0}, rows.size(), [&](std::size_t place) {
        if (!isOwn(query.rows[place]))
            return;
        std::vector<std::vector<double>> loads = meter.measure(query.rows[place], progress);
        for (std::size_t i = 0; i < loads.size(); ++i) {
            if (std::ranges::any_of(loads[i], [](double load) { return load > 0; })) {
                rows[place].groups.push_back(query.groups[i]);
                rows[place].loads.push_back(std::move(loads[i]));
            }
        }
    });
    return rows;
}

Instances queryCallsInGroup(const Trace& trace, Group group, const Scope& scope, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryCallsInGroup, trace, group, scope, stop);
    const Definitions& definitions = trace.definitions();
    const std::vector<bool> drawn = drawnFunctions(definitions, scope.filter);
    const std::vector<LaneId> lanes = lanesOf(definitions, matchingLocations(definitions, scope.filter));
    const QueryProgress progress(stop, recordsIn(trace.index(), lanes, scope.range));
    InstanceSieve found;
    tbb::parallel_for_each(lanes, [&](LaneId lane) {
        InstanceSieve::Part& part = found.local();
        scanExclusiveTimes(trace.index(), lane, scope.range, progress, [&](const Call& call, Nanoseconds own) {
            if (own > Nanoseconds{} && drawn[indexOf(call.function)] && definitions[call.function].shownGroup() == group
                && scope.filter.duration.contains(call.duration()))
                part.add({call.start, call.duration(), call.id});
        });
    });
    return found.finish().instances;
}

} // namespace warpline
