#include "model/query/projected_ranges.h"

#include "model/query/call_scanner.h"
#include "model/query/forwarding.h"
#include "model/query/pixel_scanner.h"
#include "model/trace/names.h"
#include "model/trace/operations.h"

#include <tbb/parallel_for.h>

#include <unordered_map>

namespace warpline {
namespace {

/// A process's ranges stand above those that nest in a thread.
struct ProjectionLevel {
    bool nested;
    std::size_t depth;
    LocationId stream;

    auto operator<=>(const ProjectionLevel&) const = default;
};

using ProjectionLevels = std::map<ProjectionLevel, ProjectedRow>;

struct StreamLaunch {
    std::uint64_t record;
    Nanoseconds time;
    LocationId stream;
    TimeRange work;
};

void addStreamLaunches(const Index& index, LocationId thread, std::vector<StreamLaunch>& launches)
{
    const ColumnReader times = index.read(index[LaneId{thread}].times);
    std::map<LocationId, TableReader<OperationRow>> tables;
    index.read(index[thread].launched).scan([&](std::uint64_t /*number*/, const LaunchedRow& row) {
        const auto stream = static_cast<LocationId>(row.stream);
        if (index.definitions()[stream].kind != LocationKind::Stream)
            return;
        auto table = tables.find(stream);
        if (table == tables.end())
            table = tables.emplace(stream, index.read(index[stream].operations)).first;
        // A wait on a stream is no work.
        if (table->second.column(&OperationRow::kind)[row.operation] == indexOf(OperationKind::Other))
            return;
        const Nanoseconds start(table->second.column(&OperationRow::start)[row.operation]);
        const Nanoseconds duration(table->second.column(&OperationRow::duration)[row.operation]);
        launches.push_back({row.call1 - 1, Nanoseconds(times[row.call1 - 1]), stream, {start, start + duration}});
    });
}

/// Follows one lane, and hands each launch to the innermost range that is open.
class RangeProjector {
public:
    /// `nested` says that the launches are calls of this very lane.
    RangeProjector(bool nested, std::span<const StreamLaunch> launches, ProjectionLevels& levels)
        : m_nested(nested)
        , m_launches(launches)
        , m_levels(levels)
    {
    }

    void enter(const Call& call, bool isRange)
    {
        if (!m_nested)
            takeLaunchesBefore(call.start);
        if (isRange)
            m_open.emplace_back();
        while (m_nested && !m_launches.empty() && m_launches.front().record <= call.id.record)
            takeLaunch();
    }

    void leaveRange(const Call& call)
    {
        if (!m_nested)
            takeLaunchesBefore(call.end);
        const Spans spans = std::move(m_open.back());
        m_open.pop_back();
        for (auto [stream, span] : spans) {
            span.host = call.id;
            span.function = call.function;
            span.hostDuration = call.duration();
            m_levels[{m_nested, m_open.size(), stream}].push_back(span);
            widenInnermost(stream, span);
        }
    }

private:
    using Spans = std::map<LocationId, ProjectedRange>;

    void takeLaunchesBefore(Nanoseconds time)
    {
        while (!m_launches.empty() && m_launches.front().time < time)
            takeLaunch();
    }

    void takeLaunch()
    {
        const StreamLaunch& launch = m_launches.front();
        widenInnermost(launch.stream, {.start = launch.work.from, .end = launch.work.to, .operations = 1});
        m_launches = m_launches.subspan(1);
    }

    void widenInnermost(LocationId stream, const ProjectedRange& by)
    {
        if (m_open.empty())
            return;
        const auto entry = m_open.back().try_emplace(stream, by);
        if (entry.second)
            return;
        ProjectedRange& span = entry.first->second;
        span.start = std::min(span.start, by.start);
        span.end = std::max(span.end, by.end);
        span.operations += by.operations;
    }

    bool m_nested;
    std::span<const StreamLaunch> m_launches;
    ProjectionLevels& m_levels;
    std::vector<Spans> m_open;
};

/// `lanes` are those of one process.
ProjectionLevels projectLanes(const Trace& trace, const std::vector<LaneId>& lanes, const QueryProgress& progress)
{
    const Definitions& definitions = trace.definitions();
    const auto isRange = [&](const Call& call) { return isProjected(definitions[call.function].group); };
    ProjectionLevels levels;
    std::vector<StreamLaunch> launches;
    for (std::size_t i = 0; i < lanes.size(); ++i) {
        const LocationId location = lanes[i].location;
        // The launches of all threads count for a range that belongs to no thread's stack.
        const bool nested = definitions[location].name != freeRangesRow;
        if (i == 0 || location != lanes[i - 1].location) {
            launches.clear();
            const auto threads = nested ? std::pair(indexOf(location), indexOf(location) + 1)
                                        : trace.index().locationsOf(definitions[location].process);
            for (std::size_t thread = threads.first; thread < threads.second; ++thread)
                addStreamLaunches(trace.index(), static_cast<LocationId>(thread), launches);
            if (!nested)
                std::ranges::sort(launches, {}, &StreamLaunch::time);
        }
        RangeProjector projector(nested, launches, levels);
        scanCalls(
            trace.index(), lanes[i], definitions.wholeRange(), progress,
            [&](const Call& call) { projector.enter(call, isRange(call)); },
            [&](const Call& call) {
                if (isRange(call))
                    projector.leaveRange(call);
            });
    }
    return levels;
}

Projections packProjections(ProjectionLevels& levels, std::size_t limit)
{
    Projections packed;
    for (auto& [level, spans] : levels) {
        if (spans.size() > limit) {
            packed.complete = false;
            break;
        }
        limit -= spans.size();
        std::ranges::stable_sort(spans, {}, &ProjectedRange::start);
        std::vector<ProjectedRow>& rows = packed.streams[level.stream];
        const std::size_t first = rows.size();
        for (const ProjectedRange& span : spans) {
            std::size_t row = first;
            while (row < rows.size() && rows[row].back().end > span.start)
                ++row;
            if (row < rows.size())
                rows[row].push_back(span);
            else if (row < mostProjectedRows)
                rows.push_back({span});
            else
                packed.complete = false;
        }
        spans = ProjectedRow();
    }
    return packed;
}

} // namespace

Projections queryProjections(const Trace& trace, const std::vector<ProcessId>& ranks, const std::stop_token& stop,
                             std::size_t limit)
{
    if (trace.isRemote())
        return askServer(queryProjections, trace, ranks, stop, limit);
    const Index& index = trace.index();
    const Definitions& definitions = trace.definitions();
    const auto isRange = [&](const LaneFunction& function) { return isProjected(static_cast<Group>(function.group)); };
    std::vector<std::vector<LaneId>> processes;
    std::uint64_t records = 0;
    for (const LaneId lane : lanesOf(definitions, matchingLocations(definitions, {.ranks = ranks}))) {
        const bool launches = lane.number == 0 && index[lane.location].launched.size > 0;
        if (!(launches || definitions[lane.location].name == freeRangesRow)
            || std::ranges::none_of(Lane(index, lane).functions, isRange))
            continue;
        if (processes.empty()
            || definitions[processes.back().back().location].process != definitions[lane.location].process)
            processes.emplace_back();
        processes.back().push_back(lane);
        records += index[lane].times.size;
    }

    const QueryProgress progress(stop, records);
    std::vector<Projections> parts(processes.size());
    tbb::parallel_for(std::size_t{0}, processes.size(), [&](std::size_t i) {
        ProjectionLevels levels = projectLanes(trace, processes[i], progress);
        parts[i] = packProjections(levels, limit / processes.size());
    });
    Projections all;
    for (Projections& part : parts) {
        all.streams.merge(part.streams);
        all.complete = all.complete && part.complete;
    }
    return all;
}

bool keepsProjection(const ProjectedRange& span, const Filter& filter, const std::vector<bool>& kept)
{
    return kept[indexOf(span.function)] && filter.duration.contains(span.hostDuration);
}

std::span<const ProjectedRange> projectionsIn(const ProjectedRow& row, TimeRange range)
{
    const auto first = std::ranges::lower_bound(row, range.from, {}, &ProjectedRange::end);
    return {first, std::ranges::upper_bound(first, row.end(), range.to, {}, &ProjectedRange::start)};
}

RowPicture pictureProjections(const Trace& trace, const ProjectedRow& row, const Scope& scope, int width,
                              const std::vector<bool>& kept)
{
    const std::span<const ProjectedRange> spans = projectionsIn(row, scope.range);
    std::vector<LaneFunction> functions{{FunctionId::None, indexOf(Group::Idle)}};
    std::unordered_map<FunctionId, std::uint32_t> numbers;
    for (const ProjectedRange& span : spans) {
        if (numbers.try_emplace(span.function, functions.size()).second)
            functions.push_back({span.function, static_cast<std::uint32_t>(trace.definitions()[span.function].group)});
    }
    PixelScanner scanner(scope.range, width, functions);
    std::uint64_t done = 0;
    for (const ProjectedRange& span : spans) {
        if (!keepsProjection(span, scope.filter, kept))
            continue;
        const std::uint64_t start = std::max(done, storedTime(span.start));
        done = std::max(start + 1, storedTime(span.end));
        scanner.begin(start, numbers[span.function], busySteps, true);
        scanner.begin(done, 0, busySteps, true);
    }
    return {scanner.finish(), {}};
}

} // namespace warpline
