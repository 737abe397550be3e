#include "model/analysis/phases.h"

#include "model/query/call_scanner.h"
#include "model/query/in_parallel.h"
#include "model/query/totals_cursor.h"

#include <re2/re2.h>

#include <algorithm>
#include <span>
#include <unordered_map>

namespace warpline {
namespace phases {
namespace {

using namespace std::chrono_literals;

enum class Role : std::uint8_t { Work, Copy, Ignored, JobStart, JobEnd, SetUp, Teardown, Resource, GpuCall };

Role roleOf(const Function& function)
{
    static const RE2 jobStart("(?i)p?(mpi_(session_)?init(_thread)?|shmem_init(_thread)?)_*");
    static const RE2 jobEnd("(?i)p?(mpi|shmem)_finalize_*");
    static const RE2 setUp("(cu|cuda|hip)(Init|CtxCreate|DevicePrimaryCtxRetain|ModuleLoad|LibraryLoad|Link[A-Z]"
                           "|GraphInstantiate)|cl(GetPlatformIDs|CreateContext|BuildProgram|CompileProgram)"
                           "|ncclCommInit|nvshmemx?_init|acc_init|(cublas|cudnn|cusparse|cusolverDn)Create(_v2)?$"
                           "|Runtime Triggered Module Loading|Lazy Function Loading|CUDA profiling init");
    static const RE2 teardown("(cu|cuda|hip)(DeviceReset|ThreadExit|CtxDestroy|DevicePrimaryCtxRe(lease|set))"
                              "|clReleaseContext|ncclComm(Destroy|Finalize)|nvshmem_finalize|acc_shutdown"
                              "|CUDA profiling (stop|data flush on process exit)");
    static const RE2 resource("[Aa]lloc|Free|Create|Destroy|Release|[Rr]egister");
    static const RE2 copies("[Cc]py|Enqueue(Read|Write|Map)");
    static const RE2 waits("Sync|Wait|Finish");
    if (function.group == Group::Idle || function.group == Group::Synchronisation)
        return Role::Ignored;
    if (function.group == Group::Kernel || function.group == Group::Copy)
        return function.group == Group::Copy ? Role::Copy : Role::Work;
    // Some tools record whole signatures.
    const re2::StringPiece name(function.shortName);
    const auto begins
        = [&](const RE2& pattern) { return pattern.Match(name, 0, name.size(), RE2::ANCHOR_START, {}, 0); };
    if (RE2::FullMatch(name, jobStart))
        return Role::JobStart;
    if (RE2::FullMatch(name, jobEnd))
        return Role::JobEnd;
    if (begins(setUp))
        return Role::SetUp;
    if (begins(teardown))
        return Role::Teardown;
    if (function.group == Group::Overhead)
        return Role::Ignored;
    if (RE2::PartialMatch(name, copies))
        return Role::Copy;
    if (function.group != Group::CudaApi && function.group != Group::HipApi && function.group != Group::OpenClApi)
        return Role::Work;
    if (RE2::PartialMatch(name, resource))
        return Role::Resource;
    return RE2::PartialMatch(name, waits) ? Role::Work : Role::GpuCall;
}

/// One function on one lane. Where a call lies beyond the ends that are read, its time is a bound.
struct Use {
    std::uint64_t calls = 0;
    Nanoseconds inclusive{};
    std::optional<TimeRange> first;
    Nanoseconds lastEnd{};

    Nanoseconds afterFirst() const { return std::max(inclusive - first->length(), 0ns); }
    bool startsSlowly() const { return calls < 2 || first->length() / 10 > afterFirst() / std::int64_t(calls - 1); }
};

/// A loop's small copies often share their function with the upload before it and the download after it.
/// `seen` are the calls that were read, in order.
Use withoutBulkCopies(Use use, std::span<const TimeRange> seen)
{
    if (seen.size() < 10)
        return use;
    std::vector<TimeRange> byLength(seen.begin(), seen.end());
    const auto median = byLength.begin() + std::ssize(byLength) / 2;
    std::ranges::nth_element(byLength, median, {}, &TimeRange::length);
    const auto isBulk = [&](TimeRange call) { return call.length() / 20 > median->length(); };
    for (; isBulk(seen.front()); seen = seen.subspan(1)) {
        use.inclusive -= seen.front().length();
        use.first = seen[1];
        --use.calls;
    }
    for (; isBulk(seen.back()); seen = seen.first(seen.size() - 1)) {
        use.inclusive -= seen.back().length();
        use.lastEnd = seen[seen.size() - 2].to;
        --use.calls;
    }
    return use;
}

struct LaneEnds {
    std::vector<Use> repeated;
    std::vector<TimeRange> setUp;
    std::vector<TimeRange> stalls; ///< Runtime calls that are far longer than usual.
    std::vector<Nanoseconds> teardown;
    Nanoseconds jobStarted{};
    std::optional<Nanoseconds> jobEnding;
    std::optional<TimeRange> gpuWork;
    Nanoseconds gpuBusy{};
};

LaneEnds readEnds(const Trace& trace, LaneId id, const std::vector<Role>& roles, std::uint64_t records)
{
    const Lane lane(trace.index(), id);
    LaneEnds ends;
    if (lane.size() == 0)
        return ends;
    const auto timeOf = [&](std::uint64_t record) { return Nanoseconds(lane.times[record]); };
    const TimeRange all{timeOf(0), timeOf(lane.size() - 1) + 1ns};
    const bool whole = lane.size() <= 2 * records;
    const Nanoseconds headEnd = whole ? all.to : timeOf(records);
    const Nanoseconds tailStart = whole ? all.to : timeOf(lane.size() - records);

    TotalsCursor cursor(trace.index(), lane);
    cursor.moveTo(lane.size());
    std::unordered_map<FunctionId, Use> uses;
    for (std::uint32_t number = 1; number < lane.functions.size(); ++number) {
        const TotalsRow row = cursor.totals.at(number, storedTime(all.to));
        uses[lane.functions[number].id] = {row.calls, Nanoseconds(row.inclusive), {}, whole ? 0ns : tailStart};
    }
    std::unordered_map<FunctionId, std::vector<TimeRange>> copies;
    const auto leave = [&](const Call& call) {
        Use& use = uses[call.function];
        const bool isFirst = !use.first && call.start < headEnd;
        if (isFirst)
            use.first = {call.start, call.end};
        use.lastEnd = std::max(use.lastEnd, call.end);
        const Role role = roles[indexOf(call.function)];
        // A runtime creates its context, or loads a module, inside whichever call needs it first.
        const bool runtime = role == Role::GpuCall || role == Role::Resource;
        const bool lazy = runtime && isFirst && call.duration() >= 100us && use.startsSlowly();
        if (runtime && call.duration() >= 10ms && call.duration() / 3 * std::int64_t(use.calls) >= use.inclusive)
            ends.stalls.push_back({call.start, call.end});
        if (role == Role::SetUp || lazy || (role == Role::Resource && use.calls <= 8))
            ends.setUp.push_back({call.start, call.end});
        else if (role == Role::JobStart && isFirst)
            ends.jobStarted = std::max(ends.jobStarted, call.end);
        else if (role == Role::JobEnd)
            ends.jobEnding = call.start;
        else if (role == Role::Copy)
            copies[call.function].push_back({call.start, call.end});
        else if (role == Role::Teardown)
            ends.teardown.push_back(call.start);
    };
    for (const TimeRange part : {TimeRange{all.from, headEnd}, TimeRange{tailStart, all.to}})
        scanCalls(
            trace.index(), id, part, QueryProgress({}, 0), [](const Call&) {}, leave);

    const bool stream = trace.definitions()[id.location].kind == LocationKind::Stream;
    for (auto& [function, use] : uses) {
        const Role role = roles[indexOf(function)];
        if (role != Role::Work && role != Role::Copy && role != Role::GpuCall)
            continue;
        use.first = use.first.value_or(TimeRange{headEnd, headEnd});
        if (use.calls >= 2)
            ends.repeated.push_back(withoutBulkCopies(use, copies[function]));
        if (stream) {
            ends.gpuBusy += use.inclusive;
            const TimeRange known = ends.gpuWork.value_or(*use.first);
            ends.gpuWork = {std::min(known.from, use.first->from), std::max(known.to, use.lastEnd)};
        }
    }
    return ends;
}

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
    const Definitions& definitions = trace.definitions();
    std::vector<phases::Role> roles(definitions.functions.size());
    std::ranges::transform(definitions.functions, roles.begin(), phases::roleOf);
    const std::vector<LaneId> lanes = lanesOf(definitions, matchingLocations(definitions, {}));
    const std::uint64_t records = std::clamp<std::uint64_t>(2'000'000 / (lanes.size() + 1), 2048, 200'000);
    std::vector<phases::LaneEnds> ends(lanes.size());
    const QueryProgress progress(stop, lanes.size());
    forEachInParallel(lanes.size(), [&](std::size_t i) {
        progress.advance();
        ends[i] = phases::readEnds(trace, lanes[i], roles, records);
    });
    return phases::steadyStateOf(ends, definitions.wholeRange());
}

} // namespace warpline
