#include "model/query/shown_overview.h"

#include "model/query/call_scanner.h"
#include "model/query/forwarding.h"
#include "model/query/timeline.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for_each.h>

namespace warpline {
namespace {

/// `cells` has the time of each group in the first slice, then in the second, and so on.
void addLaneToSlices(const Definitions& definitions, const Lane& lane, int width, const QueryProgress& progress,
                     std::vector<double>& cells)
{
    std::vector<std::size_t> groups;
    groups.reserve(lane.functions.size());
    for (const LaneFunction& function : lane.functions)
        groups.push_back(
            indexOf(function.id == FunctionId::None ? Group::Idle : definitions[function.id].shownGroup()));
    const TimeRange whole = definitions.wholeRange();
    const double scale = width / static_cast<double>((std::min(whole.to, definitions.duration) - whole.from).count());
    std::size_t group = indexOf(Group::Idle);
    double position = 0;
    int slice = 0;
    const auto add = [&](std::uint64_t time, std::uint64_t code) {
        const auto since = static_cast<double>((Nanoseconds(time) - whole.from).count());
        const double end = std::clamp(since * scale, 0.0, static_cast<double>(width));
        for (; end > slice + 1 && slice + 1 < width; position = ++slice)
            cells[slice * definitions.groups.size() + group] += slice + 1 - position;
        cells[slice * definitions.groups.size() + group] += end - position;
        position = end;
        group = groups[topOf(code)];
    };
    for (std::uint64_t first = 0; first < lane.size(); first += pageSize) {
        const std::uint64_t last = std::min(lane.size(), first + pageSize);
        progress.advance(last - first);
        lane.scan(first, last, add);
    }
}

} // namespace

std::vector<std::vector<float>> queryShownOverview(const Trace& trace, int width, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryShownOverview, trace, width, stop);
    const Definitions& definitions = trace.definitions();
    const std::size_t groups = definitions.groups.size();
    std::vector slices(std::max(width, 0), std::vector<float>(groups));
    const auto isMoved = [](const Function& function) { return function.shownGroup() != function.group; };
    const bool asStored = !definitions.part.isTimeRange() && std::ranges::none_of(definitions.functions, isMoved);
    if (slices.empty() || definitions.duration <= definitions.wholeRange().from || asStored) {
        const std::vector<GroupLoad> loads = queryOverview(trace, width);
        for (std::size_t x = 0; x < slices.size(); ++x)
            std::ranges::copy(loads[x], slices[x].begin());
        return slices;
    }

    const std::vector<LaneId> lanes = lanesOf(definitions, matchingLocations(definitions, {}));
    const QueryProgress progress(stop, recordsIn(trace.index(), lanes, definitions.wholeRange()));
    tbb::enumerable_thread_specific<std::vector<double>> parts(slices.size() * groups);
    tbb::parallel_for_each(lanes, [&](LaneId lane) {
        addLaneToSlices(definitions, Lane(trace.index(), lane), width, progress, parts.local());
    });
    for (const std::vector<double>& part : parts) {
        for (std::size_t cell = 0; cell < part.size(); ++cell) {
            if (cell % groups != indexOf(Group::Idle))
                slices[cell / groups][cell % groups] += static_cast<float>(part[cell]);
        }
    }
    return slices;
}

} // namespace warpline
