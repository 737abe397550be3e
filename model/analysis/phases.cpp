#include "model/analysis/phases.h"

#include "model/analysis/lane_ends.h"

#include <algorithm>
#include <iterator>

namespace warpline {
namespace phases {
namespace {

using namespace std::chrono_literals;

struct Loop {
    TimeRange range;
    std::uint64_t rounds = 0; ///< The calls of the function that takes most time.

    Nanoseconds period() const { return range.length() / std::int64_t(rounds); }
};

/// From the first to the last call of the functions that take time by being called again and again.
std::optional<Loop> findLoop(const std::vector<LaneEnds>& lanes)
{
    const Use* top = nullptr;
    for (const LaneEnds& lane : lanes) {
        for (const Use& use : lane.repeated) {
            if (use.calls >= 3 && (!top || use.afterFirst() > top->afterFirst()))
                top = &use;
        }
    }
    if (!top)
        return std::nullopt;
    Loop loop{{top->lastEnd, top->lastEnd}, top->calls};
    for (const LaneEnds& lane : lanes) {
        for (const Use& use : lane.repeated) {
            if (use.afterFirst() < top->afterFirst() / 10)
                continue;
            const bool warmsUp = use.calls >= 3 && use.startsSlowly();
            loop.range.from = std::min(loop.range.from, warmsUp ? use.first->to : use.first->from);
            loop.range.to = std::max(loop.range.to, use.lastEnd);
        }
    }
    return loop;
}

/// Set-up calls before the work belong to start-up. Later ones extend it as far as they fill a third of the time.
Nanoseconds endOfSetUp(const std::vector<TimeRange>& calls, Nanoseconds workStart)
{
    Nanoseconds end{};
    Nanoseconds reached = workStart;
    Nanoseconds balance{};
    for (const TimeRange call : calls) {
        if (call.to > reached) {
            balance += 2 * (call.to - std::max(call.from, reached)) - std::max(call.from - reached, 0ns);
            reached = call.to;
        }
        if (balance >= 0ns) {
            end = std::max(end, call.to);
            balance = 0ns;
        }
    }
    return end;
}

TimeRange steadyStateOf(const std::vector<LaneEnds>& lanes, TimeRange whole)
{
    TimeRange job{whole.from, whole.from};
    std::optional<TimeRange> work;
    Nanoseconds busiestStream{};
    const auto addWork = [&](TimeRange range) {
        work = {std::min(work.value_or(range).from, range.from), std::max(work.value_or(range).to, range.to)};
    };
    for (const LaneEnds& lane : lanes) {
        job = {std::max(job.from, lane.jobStarted), std::max(job.to, lane.jobEnding.value_or(job.to))};
        busiestStream = std::max(busiestStream, lane.gpuBusy);
        if (lane.gpuWork)
            addWork(*lane.gpuWork);
    }
    if (job.to <= job.from)
        job.to = whole.to;
    // A run that hung in MPI_Init has nothing else.
    if (job.length() <= 1ns)
        return whole;
    const std::optional<Loop> loop = findLoop(lanes);
    if (loop)
        addWork(loop->range);
    if (!work)
        return job;

    TimeRange steady = job;
    for (const LaneEnds& lane : lanes) {
        // What would leave less than half of the work is part of the work.
        std::vector<TimeRange> early = lane.setUp;
        std::erase_if(early, [&](TimeRange call) {
            return call.to >= work->to || (loop && call.from > loop->range.to - loop->range.length() / 2);
        });
        // One that is longer than all work of a stream was not waiting for that work.
        std::ranges::copy_if(lane.stalls, std::back_inserter(early),
                             [&](TimeRange call) { return call.length() > 2 * busiestStream && call.to < work->to; });
        std::ranges::sort(early, {}, &TimeRange::from);
        steady.from = std::max(steady.from, endOfSetUp(early, std::max(work->from, job.from)));
        for (const Nanoseconds start : lane.teardown) {
            if (start >= work->to)
                steady.to = std::min(steady.to, start);
        }
    }
    if (steady.to <= steady.from)
        return job;
    if (!loop)
        return steady;

    const TimeRange inner{std::max(steady.from, loop->range.from), std::min(steady.to, loop->range.to)};
    // A few short calls in a row are not what the program is about.
    if (inner.length() <= steady.length() / (loop->rounds >= 10 ? 50 : 2))
        return steady;
    // A round may begin and end with work that was not recorded.
    const Nanoseconds large = std::max(3 * loop->period(), inner.length() / 10);
    return {inner.from - steady.from > large ? inner.from : steady.from,
            steady.to - inner.to > large ? inner.to : steady.to};
}

} // namespace
} // namespace phases

TimeRange querySteadyState(const Trace& trace, const std::stop_token& stop)
{
    return phases::steadyStateOf(phases::readLaneEnds(trace, stop), trace.definitions().wholeRange());
}

} // namespace warpline
