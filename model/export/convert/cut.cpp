#include "model/export/convert/cut.h"

#include "model/report/units.h"
#include "model/trace/converted.h"

#include <fmt/core.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>

namespace warpline::convert {
namespace {

Definitions definitionsToWrite(Definitions definitions)
{
    std::string& creator = definitions.creator;
    if (!creator.starts_with(conversion::creator))
        creator = fmt::format("{}{}{}", conversion::creator, creator.empty() ? "" : conversion::origin, creator);
    definitions.strings.emplace_back(conversion::cutBefore);
    definitions.strings.emplace_back(conversion::cutAfter);
    return definitions;
}

} // namespace

Cut::Cut(const Trace& source, const Scope& wanted)
    : trace(source)
    , scope(wanted)
    , index(source.index())
    , definitions(definitionsToWrite(source.definitions()))
    , filter(definitions, wanted.filter)
    , from(storedTime(wanted.range.from))
    , to(storedTime(std::min(wanted.range.to, definitions.wholeRange().to)))
    , end(std::min(to, storedTime(definitions.duration)))
    , locations(matchingLocations(definitions, wanted.filter))
    , lanes(definitions.locations.size())
{
    if (from >= to) {
        throw Error(fmt::format("The window holds nothing to convert: the trace ends at {}. Choose an earlier one.",
                                formatInstant(definitions.duration)));
    }
    std::uint32_t tracks = 0;
    for (const Location& location : definitions.locations)
        m_firstTracks.push_back(std::exchange(tracks, tracks + std::max(location.lanes, 1U)));
    tbb::parallel_for_each(locations, [this](LocationId location) {
        std::vector<std::uint32_t>& kept = lanes[indexOf(location)];
        for (std::uint32_t number = 0; number < definitions[location].lanes; ++number) {
            if (uses({location, number}))
                kept.push_back(number);
        }
        if (kept.empty())
            kept.push_back(0);
    });
}

bool Cut::keeps(const Lane& lane, std::uint64_t enter, FunctionId function) const
{
    return filter.keeps(function)
        && (!filter.duration().isSet()
            || filter.duration().contains(Nanoseconds(lane.times[lane.closing(enter)] - lane.times[enter])));
}

bool Cut::uses(LaneId id) const
{
    const Lane lane(index, id);
    for (const std::uint64_t open : callsOpenAt(lane, from)) {
        if (lane.times[lane.closing(open)] > from && keeps(lane, open, lane.functionAfter(open)))
            return true;
    }
    if (std::ranges::none_of(lane.functions.subspan(1), [this](const LaneFunction& f) { return filter.keeps(f.id); }))
        return false;
    for (std::uint64_t record = lane.times.lowerBound(from), last = lane.times.lowerBound(to); record < last;
         ++record) {
        if (pushes(lane.codes[record]) && keeps(lane, record, lane.functionAfter(record)))
            return true;
    }
    return false;
}

TrackId Cut::trackOf(LaneId lane) const
{
    return static_cast<TrackId>(m_firstTracks[indexOf(lane.location)] + lane.number);
}

Slot Cut::slot(std::uint64_t location, std::uint64_t time, std::uint64_t call1) const
{
    const std::uint32_t first = lanes[location].front();
    const TrackId track = trackOf({static_cast<LocationId>(location), first});
    if (time < from)
        return {track, from, hookFirst};
    return {track, time, first == 0 || call1 == hookFirst ? call1 : hookLast};
}

std::vector<std::uint64_t> callsOpenAt(const Lane& lane, std::uint64_t time)
{
    std::vector<std::uint64_t> calls;
    for (auto open = lane.opening(lane.times.lowerBound(time)); open; open = lane.opening(*open))
        calls.push_back(*open);
    std::ranges::reverse(calls);
    return calls;
}

std::uint64_t callAround(const Lane& lane, std::uint64_t time)
{
    const std::uint64_t after = lane.times.lowerBound(time + 1);
    const bool entersThen = after > 0 && lane.times[after - 1] == time && pushes(lane.codes[after - 1]);
    const auto open = lane.opening(entersThen ? after : lane.times.lowerBound(time));
    return open ? *open + 1 : 0;
}

std::optional<std::uint64_t> firstOnTop(const Lane& lane, std::uint64_t call1, std::uint64_t earliest)
{
    if (call1 != 0 && lane.times[call1 - 1] >= earliest)
        return lane.times[call1 - 1];
    std::optional<std::uint64_t> child;
    auto open = lane.opening(lane.times.lowerBound(earliest));
    for (; open && *open + 1 != call1; open = lane.opening(*open))
        child = open;
    if (!open && call1 != 0)
        return std::nullopt;
    return child ? lane.times[lane.closing(*child)] : earliest;
}

} // namespace warpline::convert
