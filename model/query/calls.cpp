#include "model/query/calls.h"

#include "model/query/call_scanner.h"
#include "model/query/forwarding.h"
#include "model/query/kept_calls.h"

#include <tbb/parallel_for.h>

namespace warpline {
namespace {

/// A row counts as sparse near the pointer if it has at most this many records there.
constexpr std::uint64_t sparseRecords = 16;

Call callEnteredBy(const Lane& lane, CallId id)
{
    return {id,
            lane.functionAfter(id.record),
            Nanoseconds(lane.times[id.record]),
            Nanoseconds(lane.times[lane.closing(id.record)]),
            static_cast<std::uint32_t>(lane.depthBefore(id.record)),
            kindOf(lane.codes[id.record]) == RecordKind::Resume};
}

/// The call that `record` enters or leaves.
Call callAround(const Lane& lane, LaneId id, std::uint64_t record)
{
    return callEnteredBy(lane, {id, pushes(lane.codes[record]) ? record : lane.opening(record).value()});
}

bool entersWanted(const Lane& lane, std::uint64_t record, const std::vector<bool>& wanted)
{
    return pushes(lane.codes[record]) && (wanted.empty() || wanted[indexOf(lane.functionAfter(record))]);
}

Nanoseconds distanceTo(const Call& call, Nanoseconds time)
{
    return std::max({call.start - time, time - call.end, Nanoseconds{0}});
}

std::optional<Call> longestInLane(const Lane& lane, LaneId id, const std::vector<bool>& wanted, const Scope& scope,
                                  const QueryProgress& progress)
{
    const TimeRange range = scope.range;
    const auto [first, last] = rowsIn(lane.times, range);
    if (std::ranges::none_of(lane.functions.subspan(1), [&](const LaneFunction& f) { return wanted[indexOf(f.id)]; })) {
        progress.advance(last - first);
        return std::nullopt;
    }
    std::optional<std::uint64_t> best;
    std::uint64_t longest = 0;
    const auto offer = [&](std::uint64_t record, std::uint64_t start, std::uint64_t end) {
        const bool overlaps = start >= storedTime(range.from) || end > storedTime(range.from);
        if (overlaps && (!best || end - start > longest || (end - start == longest && record < *best))
            && scope.filter.duration.contains(Nanoseconds(end - start))
            && wanted[indexOf(lane.functionAfter(record))]) {
            best = record;
            longest = end - start;
        }
    };
    for (const std::uint64_t edge : {first, last}) {
        for (auto open = lane.opening(edge); open; open = lane.opening(*open))
            offer(*open, lane.times[*open], lane.times[lane.closing(*open)]);
    }
    std::vector<std::pair<std::uint64_t, std::uint64_t>> stack;
    std::uint64_t record = first;
    lane.scan(first, last, [&](std::uint64_t time, std::uint64_t code) {
        if (record % pageSize == 0)
            progress.advance(pageSize);
        if (pushes(code)) {
            stack.emplace_back(record, time);
        } else if (!stack.empty()) {
            offer(stack.back().first, stack.back().second, time);
            stack.pop_back();
        }
        ++record;
    });
    return best ? std::optional(callEnteredBy(lane, {id, *best})) : std::nullopt;
}

} // namespace

Call queryCall(const Trace& trace, CallId id)
{
    if (trace.isRemote())
        return askServer(queryCall, trace, id);
    const Lane lane(trace.index(), id.lane);
    if (id.record >= lane.size() || !pushes(lane.codes[id.record]))
        throw Error("The trace has no such call");
    return callEnteredBy(lane, id);
}

std::optional<Call> queryCallAt(const Trace& trace, LaneId id, Nanoseconds time, Nanoseconds tolerance)
{
    if (trace.isRemote())
        return askServer(queryCallAt, trace, id, time, tolerance);
    const Lane lane(trace.index(), id);
    const std::uint64_t next = lane.times.lowerBound(storedTime(time + Nanoseconds{1}));
    std::optional<Call> found;
    if (const auto enter = lane.opening(next))
        found = callEnteredBy(lane, {id, *enter});
    if (tolerance <= Nanoseconds{0} || (found && found->duration() < tolerance))
        return found;

    const auto [first, last] = rowsIn(lane.times, {time - tolerance, time + tolerance + Nanoseconds{1}});
    const bool sparse = last - first <= sparseRecords;
    std::optional<Call> mark;
    std::optional<Call> neighbour;
    const std::uint64_t reach = sparse ? sparseRecords : 1;
    for (auto record = std::max(first, next - std::min(next, reach)); record < std::min(last, next + reach); ++record) {
        const Call call = callAround(lane, id, record);
        auto& nearest = sparse && call.duration() < tolerance ? mark : neighbour;
        if (!nearest || distanceTo(call, time) <= distanceTo(*nearest, time))
            nearest = call;
    }
    if (mark)
        return mark;
    return found ? found : neighbour;
}

std::optional<Call> queryNeighbourCall(const Trace& trace, CallId id, bool next, const Filter& filter,
                                       const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryNeighbourCall, trace, id, next, filter, stop);
    const Lane lane(trace.index(), id.lane);
    const std::vector<bool> drawn = drawnFunctions(trace.definitions(), filter);
    const auto isKept = [&](std::uint64_t record) {
        if (!entersWanted(lane, record, drawn))
            return false;
        const std::uint64_t end = lane.closing(record);
        return filter.duration.contains(Nanoseconds(lane.times[end] - lane.times[record]));
    };
    // Stepping back from record 0 wraps around, which also ends the loop.
    const std::uint64_t step = next ? 1 : UINT64_MAX;
    for (std::uint64_t record = id.record + step; record < lane.size(); record += step) {
        if (record % pageSize == 0)
            throwIfStopped(stop);
        if (isKept(record))
            return callEnteredBy(lane, {id.lane, record});
    }
    return std::nullopt;
}

std::optional<Nanoseconds> queryNearestEdge(const Trace& trace, LaneId id, Nanoseconds time, Nanoseconds tolerance)
{
    const Lane lane(trace.index(), id);
    const std::uint64_t next = lane.times.lowerBound(storedTime(time));
    std::optional<Nanoseconds> nearest;
    for (std::uint64_t record = next - (next > 0); record < std::min(next + 1, lane.size()); ++record) {
        const Nanoseconds edge(lane.times[record]);
        if (abs(edge - time) <= tolerance && (!nearest || abs(edge - time) < abs(*nearest - time)))
            nearest = edge;
    }
    return nearest;
}

std::optional<Call> queryLongestCall(const Trace& trace, const std::vector<FunctionId>& functions, const Scope& scope,
                                     const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryLongestCall, trace, functions, scope, stop);
    const Definitions& definitions = trace.definitions();
    if (scope.range.length() <= Nanoseconds{0})
        return std::nullopt;
    const std::vector<bool> wanted = matchingFunctionsAmong(definitions, scope.filter, functions);
    const auto lanes = lanesOf(definitions, matchingLocations(definitions, scope.filter));
    const QueryProgress progress(stop, recordsIn(trace.index(), lanes, scope.range));
    std::vector<std::optional<Call>> calls(lanes.size());
    tbb::parallel_for(std::size_t{0}, lanes.size(), [&](std::size_t i) {
        calls[i] = longestInLane(Lane(trace.index(), lanes[i]), lanes[i], wanted, scope, progress);
    });
    std::optional<Call> longest;
    for (const auto& call : calls) {
        if (call && (!longest || call->duration() > longest->duration()))
            longest = call;
    }
    return longest;
}

} // namespace warpline
