#include "model/analysis/lane_ends.h"

#include "model/query/call_scanner.h"
#include "model/query/in_parallel.h"
#include "model/query/totals_cursor.h"

#include <re2/re2.h>

#include <span>
#include <unordered_map>

namespace warpline::phases {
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

} // namespace

std::vector<LaneEnds> readLaneEnds(const Trace& trace, const std::stop_token& stop)
{
    const Definitions& definitions = trace.definitions();
    std::vector<Role> roles(definitions.functions.size());
    std::ranges::transform(definitions.functions, roles.begin(), roleOf);
    const std::vector<LaneId> lanes = lanesOf(definitions, matchingLocations(definitions, {}));
    const std::uint64_t records = std::clamp<std::uint64_t>(2'000'000 / (lanes.size() + 1), 2048, 200'000);
    std::vector<LaneEnds> ends(lanes.size());
    const QueryProgress progress(stop, lanes.size());
    forEachInParallel(lanes.size(), [&](std::size_t i) {
        progress.advance();
        ends[i] = readEnds(trace, lanes[i], roles, records);
    });
    return ends;
}

} // namespace warpline::phases
