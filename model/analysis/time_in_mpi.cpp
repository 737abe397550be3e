#include "model/analysis/time_in_mpi.h"

#include "model/analysis/device_work.h"
#include "model/index/lane.h"

namespace warpline {
namespace {

/// Calls visit(range) for each outermost MPI call, clipped.
template <class Visit>
void visitOutermostMpiCalls(const Lane& lane, TimeRange range, const QueryProgress& progress, Visit&& visit)
{
    const auto isMpi = [&](std::uint64_t code) { return lane.functions[topOf(code)].group == indexOf(Group::Mpi); };
    const auto rows = rowsIn(lane.times, range);
    // The outermost MPI call and those that are open inside it.
    std::uint64_t open = 0;
    std::uint64_t level = 1;
    for (auto record = lane.opening(rows.first); record; record = lane.opening(*record), ++level) {
        if (isMpi(lane.codes[*record]))
            open = level;
    }
    Nanoseconds since = range.from;
    for (std::uint64_t first = rows.first; first < rows.second; first += pageSize) {
        const std::uint64_t last = std::min(first + pageSize, rows.second);
        progress.advance(last - first);
        lane.scan(first, last, [&](std::uint64_t time, std::uint64_t code) {
            if (open > 0) {
                open = pushes(code) ? open + 1 : open - 1;
                if (open == 0)
                    visit(TimeRange{since, Nanoseconds(time)});
            } else if (pushes(code) && isMpi(code)) {
                open = 1;
                since = Nanoseconds(time);
            }
        });
    }
    if (open > 0)
        visit(TimeRange{since, range.to});
}

} // namespace

std::vector<LaneId> lanesCallingMpi(const Index& index, ProcessId rank)
{
    std::vector<LaneId> lanes;
    const auto locations = index.locationsOf(rank);
    for (std::size_t i = locations.first; i < locations.second; ++i) {
        const Location& location = index.definitions().locations[i];
        for (std::uint32_t number = 0; location.kind == LocationKind::Thread && number < location.lanes; ++number) {
            const LaneId id{static_cast<LocationId>(i), number};
            if (std::ranges::count(Lane(index, id).functions, indexOf(Group::Mpi), &LaneFunction::group) > 0)
                lanes.push_back(id);
        }
    }
    return lanes;
}

Nanoseconds timeInMpi(const Index& index, const std::vector<LaneId>& lanes, TimeRange range,
                      const QueryProgress& progress)
{
    RangeUnion inside;
    if (lanes.size() == 1) {
        visitOutermostMpiCalls(Lane(index, lanes[0]), range, progress, [&](TimeRange call) { inside.add(call); });
        return inside.length;
    }
    std::vector<TimeRange> calls;
    for (const LaneId lane : lanes)
        visitOutermostMpiCalls(Lane(index, lane), range, progress, [&](TimeRange call) { calls.push_back(call); });
    std::ranges::sort(calls, {}, &TimeRange::from);
    for (const TimeRange call : calls)
        inside.add(call);
    return inside.length;
}

} // namespace warpline
