#include "model/analysis/critical/process_threads.h"
#include "model/trace/names.h"

#include <algorithm>

namespace warpline::critical {

bool runsProgram(const Index& index, LocationId location)
{
    const Definitions& definitions = index.definitions();
    if (definitions[location].kind != LocationKind::Thread || definitions[location].name.starts_with(freeRangesRow))
        return false;
    return std::ranges::any_of(Lane(index, {location}).functions, [&](const LaneFunction& function) {
        return function.id != FunctionId::None && definitions[function.id].group != Group::Overhead
            && definitions[function.id].group != Group::Idle;
    });
}

std::optional<Nanoseconds> busyUntil(const Lane& lane, Nanoseconds time)
{
    const std::uint64_t next = lane.times.lowerBound(storedTime(time));
    if (next == 0)
        return std::nullopt;
    return topOf(lane.codes[next - 1]) != 0 ? time : Nanoseconds(lane.times[next - 1]);
}

ProcessThreads::ProcessThreads(const Index& index, ProcessId process, const std::vector<HoldKind>& kinds,
                               const QueryProgress& progress)
    : m_definitions(index.definitions())
    , m_kinds(kinds)
    , m_progress(progress)
    , m_first(index.locationsOf(process).first)
{
    for (std::size_t i = m_first, end = index.locationsOf(process).second; i < end; ++i) {
        const auto location = static_cast<LocationId>(i);
        m_threads.push_back({Lane(index, {location}), {}});
        if (runsProgram(index, location))
            m_running.push_back(location);
    }
}

const std::vector<Hold>& ProcessThreads::holds(LocationId thread)
{
    Thread& entry = m_threads[indexOf(thread) - m_first];
    if (!entry.holds) {
        // Between two MPI calls, a thread that is in no recorded call is computing.
        const bool worker = !m_running.empty() && thread != m_running.front()
            && std::ranges::none_of(entry.lane.functions, [&](const LaneFunction& function) {
                   return function.id != FunctionId::None && m_definitions[function.id].group == Group::Mpi;
               });
        entry.holds = findHolds(entry.lane, m_kinds, worker, m_progress);
    }
    return *entry.holds;
}

std::optional<ThreadMoment> ProcessThreads::busyAt(Nanoseconds time) const
{
    std::optional<ThreadMoment> best;
    for (const LocationId thread : m_running) {
        const auto until = busyUntil(lane(thread), time);
        if (until && (!best || *until > best->time))
            best = {thread, *until};
    }
    return best;
}

std::optional<ThreadMoment> ProcessThreads::lastToArrive(LocationId thread, const Hold& barrier)
{
    const TimeRange own = barrier.range;
    const auto apart = [&](const Hold& hold) { return std::chrono::abs(hold.range.to - own.to); };
    std::optional<ThreadMoment> last;
    for (const LocationId other : m_running) {
        if (other == thread)
            continue;
        // A quick thread may already be in the next barrier. The same one ends at nearly the same time.
        const std::vector<Hold>& all = holds(other);
        const Hold* same = nullptr;
        auto after = std::ranges::partition_point(all, [&](const Hold& hold) { return hold.range.from <= own.to; });
        for (; after != all.begin() && after[-1].range.to >= own.from; --after) {
            const Hold& hold = after[-1];
            if (hold.kind != HoldKind::Barrier || hold.function != barrier.function)
                continue;
            if (same && apart(hold) > apart(*same))
                break;
            same = &hold;
        }
        if (same && same->range.from > (last ? last->time : own.from))
            last = {other, same->range.from};
    }
    return last;
}

std::optional<ThreadMoment> ProcessThreads::awaitedBy(LocationId thread, const Hold& hold)
{
    if (hold.kind == HoldKind::Barrier)
        return lastToArrive(thread, hold);
    // A main thread that did nothing during the pause was more likely waiting for this worker than the reverse.
    const Lane& main = lane(m_running.front());
    const auto records = rowsIn(main.times, {hold.range.from + Nanoseconds{1}, hold.range.to + Nanoseconds{1}});
    const bool woke = records.first < records.second && busyUntil(main, hold.range.to) == hold.range.to;
    if (woke || m_definitions[hold.function].group == Group::OpenMp)
        return ThreadMoment{m_running.front(), hold.range.to};
    return std::nullopt;
}

} // namespace warpline::critical
