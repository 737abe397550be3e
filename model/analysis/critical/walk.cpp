#include "model/analysis/critical/walk.h"

#include "model/analysis/critical/process_gpus.h"
#include "model/analysis/critical/process_threads.h"
#include "model/analysis/waits.h"

#include <algorithm>
#include <set>
#include <utility>

namespace warpline::critical {
namespace {

/// Work without a known launch that follows its predecessor this closely was already queued.
constexpr Nanoseconds longestQueuedGap{30'000};

/// Where the walk is: on a thread or in a GPU's work, with all from `time` on accounted for.
struct Place {
    LocationId location = LocationId::None;
    Nanoseconds time{};
    std::optional<GpuWork> work;
};

/// What ended a wait, and when the wait began.
struct Release {
    Place cause;
    Nanoseconds since{};
};

Place inWork(const GpuWork& work, Nanoseconds time)
{
    return {work.stream->location(), std::min(time, work.range.to), work};
}

std::optional<Place> onThread(const std::optional<ThreadMoment>& moment)
{
    return moment ? std::optional(Place{moment->thread, moment->time}) : std::nullopt;
}

class Walk {
public:
    Walk(const Trace& trace, TimeRange range, const std::stop_token& stop)
        : m_index(trace.index())
        , m_definitions(m_index.definitions())
        , m_range{std::max(range.from, Nanoseconds{}), std::min(range.to, m_definitions.duration)}
        , m_waits(queryWaitStates(trace, stop))
        , m_progress(stop, storedTime(m_range.length()))
        , m_dependencies(m_index)
        , m_threads(m_definitions.processes.size())
        , m_gpus(m_definitions.processes.size())
    {
        for (const Function& function : m_definitions.functions)
            m_kinds.push_back(holdKindOf(function));
    }

    CriticalPath run()
    {
        // Each step lowers the time or reaches a place that is new at this time, and a place that is not new lowers it.
        std::set<std::pair<LocationId, std::size_t>> visited;
        Nanoseconds now = m_range.to;
        for (auto place = lastEvent(); place && place->time > m_range.from;) {
            m_progress.advance((now - place->time).count());
            if (std::exchange(now, place->time) != place->time)
                visited.clear();
            const bool again = !visited.emplace(place->location, place->work ? place->work->number : 0).second;
            place = place->work ? leaveWork(*place->work, now, again) : leaveThread(place->location, now, again);
        }
        std::ranges::reverse(m_path);
        return std::move(m_path);
    }

private:
    ProcessThreads& threadsOf(LocationId location)
    {
        const ProcessId process = m_definitions[location].process;
        auto& threads = m_threads[indexOf(process)];
        if (!threads)
            threads = std::make_unique<ProcessThreads>(m_index, process, m_kinds, m_progress);
        return *threads;
    }

    const ProcessGpus& gpusOf(LocationId location)
    {
        const ProcessId process = m_definitions[location].process;
        auto& gpus = m_gpus[indexOf(process)];
        if (!gpus)
            gpus = std::make_unique<ProcessGpus>(m_index, process, m_dependencies, m_progress);
        return *gpus;
    }

    void add(LaneId lane, Nanoseconds from, Nanoseconds to)
    {
        from = std::max(from, m_range.from);
        if (from >= to)
            return;
        if (!m_path.empty() && m_path.back().lane == lane && m_path.back().range.from == to)
            m_path.back().range.from = from;
        else
            m_path.push_back({lane, {from, to}});
    }

    /// Of those that are still busy as the range ends, the one with the last event.
    std::optional<Place> lastEvent()
    {
        std::optional<Place> best;
        std::pair<Nanoseconds, Nanoseconds> latest{m_range.from, Nanoseconds::max()};
        const auto offer = [&](const Place& place, Nanoseconds event) {
            if (std::pair(place.time, event) > latest) {
                latest = {place.time, event};
                best = place;
            }
        };
        const Nanoseconds end = m_range.to;
        const Nanoseconds eventsEnd = end + Nanoseconds{end == m_definitions.duration ? 1 : 0};
        for (std::size_t i = 0; i < m_definitions.locations.size(); ++i) {
            const auto location = static_cast<LocationId>(i);
            if (!runsProgram(m_index, location))
                continue;
            const Lane lane(m_index, {location});
            if (const auto until = busyUntil(lane, end))
                offer({location, *until}, Nanoseconds(lane.times[lane.times.lowerBound(storedTime(eventsEnd)) - 1]));
        }
        for (const LaneId id : lanesOf(m_definitions, matchingLocations(m_definitions, {}))) {
            if (m_definitions[id.location].kind != LocationKind::Stream)
                continue;
            // Reading a process's streams takes a scan, so their lanes say first whether one can be last.
            const Lane lane(m_index, id);
            const auto until = busyUntil(lane, end);
            if (!until
                || std::pair(*until, Nanoseconds(lane.times[lane.times.lowerBound(storedTime(eventsEnd)) - 1]))
                    <= latest)
                continue;
            const StreamWork& stream = *gpusOf(id.location).stream(id.location);
            if (const auto work = stream.lastOf(stream.startedBefore(end)))
                offer(inWork(*work, end), work->range.to < eventsEnd ? work->range.to : work->range.from);
        }
        return best;
    }

    Place causeOf(const Wait& wait, Nanoseconds time)
    {
        const LocationId location = wait.cause.lane.location;
        Place place{location, std::min(time, wait.range.to)};
        if (m_definitions[location].kind == LocationKind::Stream) {
            const Nanoseconds start(m_index.read(m_index[wait.cause.lane].times)[wait.cause.record]);
            place.work = gpusOf(location).stream(location)->ofCall(wait.cause, start);
        }
        return place;
    }

    std::optional<Release> releaseOf(LocationId thread, const Hold& hold, Nanoseconds time)
    {
        time = std::min(time, hold.range.to);
        if (time <= hold.range.from)
            return std::nullopt;
        if (hold.kind == HoldKind::Barrier || hold.kind == HoldKind::Pause) {
            const auto other = threadsOf(thread).awaitedBy(thread, hold);
            if (!other)
                return std::nullopt;
            return Release{{other->thread, std::min(time, other->time)}, hold.range.from};
        }
        const ProcessGpus& gpus = gpusOf(thread);
        const auto awaited = gpus.awaitedBy(thread, hold);
        if (!awaited)
            return std::nullopt;
        const auto work = awaited->range.from < time ? awaited : gpus.aheadOf(*awaited, hold, time);
        return work ? std::optional(Release{inWork(*work, time), hold.range.from}) : std::nullopt;
    }

    /// The last wait of a thread that began before `time`.
    std::optional<Release> lastRelease(LocationId thread, Nanoseconds time)
    {
        std::optional<Wait> wait;
        for (std::size_t number = m_waits.near(thread, {{}, time}).second; number-- > 0 && !wait;) {
            if (const Wait candidate = m_waits.at(thread, number); candidate.range.from < time)
                wait = candidate;
        }
        const Nanoseconds floor = wait ? std::max(std::min(time, wait->range.to), m_range.from) : m_range.from;
        const std::vector<Hold>& holds = threadsOf(thread).holds(thread);
        auto after = std::ranges::partition_point(holds, [&](const Hold& hold) { return hold.range.from < time; });
        for (; after != holds.begin() && after[-1].range.to > floor; --after) {
            m_progress.advance(0);
            if (const auto release = releaseOf(thread, after[-1], time); release && release->cause.time > floor)
                return release;
        }
        return wait ? std::optional(Release{causeOf(*wait, time), wait->range.from}) : std::nullopt;
    }

    std::optional<Place> leaveThread(LocationId thread, Nanoseconds time, bool again)
    {
        ProcessThreads& threads = threadsOf(thread);
        const Lane& lane = threads.lane(thread);
        if (const auto release = lastRelease(thread, time)) {
            add({thread}, release->cause.time, time);
            // Wrong clocks can make waits go round in a circle. The path then has a gap.
            return again && release->cause.time == time ? Place{thread, release->since} : release->cause;
        }
        const Nanoseconds first = lane.size() > 0 ? std::min(time, Nanoseconds(lane.times[0])) : time;
        add({thread}, first, time);
        return onThread(threads.busyAt(first));
    }

    /// The host's part in starting `work`, and when it is counted as having come.
    std::optional<std::pair<Place, Nanoseconds>> launchOf(const GpuWork& work)
    {
        const auto launch = work.stream->launch(work.number);
        if (!launch)
            return std::nullopt;
        const LocationId thread = launch->lane.location;
        const Lane& lane = threadsOf(thread).lane(thread);
        const Nanoseconds end(lane.times[lane.closing(launch->record)]);
        const bool blocked
            = end > work.range.from && m_kinds[indexOf(lane.functionAfter(launch->record))] != HoldKind::None;
        const Nanoseconds until = std::min(end, work.range.from);
        return std::pair(Place{thread, until}, blocked ? std::min(work.stream->launchTime(work.number), until) : until);
    }

    /// The edges inside a graph are not recorded. A node is taken to follow the one that ended last before it.
    std::optional<GpuWork> nodeBefore(const GpuWork& work)
    {
        const auto launch = work.stream->launch(work.number);
        if (!launch)
            return std::nullopt;
        const Lane& lane = threadsOf(launch->lane.location).lane(launch->lane.location);
        if (m_definitions[lane.functionAfter(launch->record)].rawName.find("GraphLaunch") == std::string::npos)
            return std::nullopt;
        std::optional<GpuWork> last;
        for (const StreamWork& stream : gpusOf(work.stream->location()).streams()) {
            const auto node = stream.lastOf(stream.size(), work.range.from);
            if (node && stream.launch(node->number) == launch)
                last = laterOf(last, node);
        }
        return last;
    }

    std::optional<Place> leaveWork(const GpuWork& work, Nanoseconds time, bool again)
    {
        const StreamWork& stream = *work.stream;
        const CallId call = stream.call(work.number);
        const Nanoseconds start = std::min(time, work.range.from);
        if (again)
            return onThread(threadsOf(stream.location()).busyAt(start - Nanoseconds{1}));
        const auto wait = m_waits.size(stream.location()) > 0 ? m_waits.of(call) : std::nullopt;
        if (wait && wait->range.from < time) {
            add(call.lane, wait->range.to, time);
            return causeOf(*wait, time);
        }
        add(call.lane, start, time);

        auto before = laterOf(stream.lastOf(work.number), stream.awaitedBefore(stream.launchTime(work.number)));
        before = laterOf(before, nodeBefore(work));
        if (const auto launch = launchOf(work)) {
            if (!before || launch->second > before->range.to)
                return Place{launch->first.location, std::min(start, launch->first.time)};
        } else if (!before || work.range.from - before->range.to >= longestQueuedGap) {
            const auto host = threadsOf(stream.location()).busyAt(start);
            if (host && (!before || host->time > before->range.to))
                return onThread(host);
        }
        return before ? std::optional(inWork(*before, start)) : std::nullopt;
    }

    const Index& m_index;
    const Definitions& m_definitions;
    TimeRange m_range;
    WaitStates m_waits;
    QueryProgress m_progress;
    DependencyReader m_dependencies;
    std::vector<HoldKind> m_kinds;
    std::vector<std::unique_ptr<ProcessThreads>> m_threads; ///< By process.
    std::vector<std::unique_ptr<ProcessGpus>> m_gpus;
    CriticalPath m_path;
};

} // namespace

CriticalPath walkBack(const Trace& trace, TimeRange range, const std::stop_token& stop)
{
    return Walk(trace, range, stop).run();
}

} // namespace warpline::critical
