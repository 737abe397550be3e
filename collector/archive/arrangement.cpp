#include "collector/archive/arrangement.h"

#include "collector/archive/gpu_conversion.h"
#include "model/trace/names.h"

#include <fmt/core.h>

#include <csignal>
#include <set>

namespace warpline::archive {
namespace {

using namespace journal;

/// In ns, a little over a heartbeat. A parent that asks later than this does not tell when its child died.
constexpr std::uint64_t promptReport = 250'000'000;

/// The helpers of a script get a sample or two.
constexpr std::uint64_t samplesToARow = 10;

bool hasGpuRecords(const RecordedProcess& process)
{
    return std::ranges::any_of(process.threads,
                               [](const RecordedThread& thread) { return (thread.kinds >> firstCudaKind).any(); });
}

/// Also says how each one ended. The ends of those that were interrupted are only lower bounds as yet.
void findEnds(std::vector<RecordedProcess>& all)
{
    std::map<std::pair<std::string, std::uint32_t>, RecordedProcess*> latestOfPid;
    for (RecordedProcess& process : all) {
        process.interrupted = process.start.ending == Ending::None;
        process.end = std::max(process.start.time, process.interrupted ? process.lastAlive : process.start.endTime);
        for (const RecordedThread& thread : process.threads)
            process.end = std::max(process.end, thread.last);

        // Not every form of exec can be intercepted.
        RecordedProcess*& before = latestOfPid[{process.host, process.start.head.id}];
        if (before && before->interrupted && before->start.parentPid == process.start.parentPid) {
            before->interrupted = false;
            before->start.ending = Ending::Exec;
            before->end = process.start.time;
        }
        before = &process;
    }
}

bool recordedWork(const RecordedProcess& process)
{
    return process.rank || hasGpuRecords(process) || std::ranges::any_of(process.threads, &RecordedThread::active);
}

/// A pipeline ends its writers with SIGPIPE, and a pool ends its workers with SIGTERM. Neither is a failure.
void applyParentsReports(std::vector<RecordedProcess>& all)
{
    std::map<std::tuple<std::string, std::uint32_t, std::uint64_t>, RecordedProcess*> byPidAndStart;
    for (RecordedProcess& process : all)
        byPidAndStart[{process.host, process.start.head.id, process.start.time}] = &process;
    for (const RecordedProcess& parent : all) {
        for (const ChildKilled& killed : parent.killedChildren) {
            const auto after = byPidAndStart.upper_bound({parent.host, killed.head.id, killed.time});
            RecordedProcess* child = after == byPidAndStart.begin() ? nullptr : std::prev(after)->second;
            if (!child || !child->interrupted || child->host != parent.host || child->start.head.id != killed.head.id)
                continue;
            if (killed.time > child->end && killed.time - child->end < promptReport)
                child->end = killed.time;
            const bool dismissed = killed.signal == SIGTERM && programName(*child) == programName(parent);
            if ((killed.signal == SIGPIPE || dismissed) && !recordedWork(*child))
                child->interrupted = false;
        }
    }
}

/// Launchers, shells and MPI's helpers record nothing. Where no process records anything, they are all that there is.
std::vector<bool> chooseRows(const std::vector<RecordedProcess>& all)
{
    std::vector<bool> rows;
    std::ranges::transform(all, std::back_inserter(rows), recordedWork);
    // Beside ranks, a process that has only samples is their launcher.
    if (std::ranges::none_of(all, [](const RecordedProcess& process) { return process.rank.has_value(); })) {
        std::set<std::string> parents;
        for (std::size_t i = all.size(); i-- > 0;) {
            const auto isSampled = [](const RecordedThread& thread) { return thread.samples >= samplesToARow; };
            if (std::ranges::any_of(all[i].threads, isSampled) || parents.contains(all[i].folder.filename())) {
                rows[i] = true;
                parents.insert(all[i].forkedFrom);
            }
        }
    }
    if (std::ranges::count(rows, true) == 0) {
        for (std::size_t i = 0; i < all.size(); ++i)
            rows[i] = all[i].start.ending != Ending::Exec || i + 1 == all.size();
    }
    return rows;
}

/// In its largest communicator. So the ranks of a job without MPI come in their order, before its other processes.
std::uint32_t ncclRankOf(const RecordedProcess& process)
{
    const auto largest = std::ranges::max_element(process.ncclMembers, {}, &NcclMember::size);
    return largest == process.ncclMembers.end() ? UINT32_MAX : largest->head.id;
}

/// A script may run several jobs, and they may have the same number.
void placeRank(RecordedProcess process, std::vector<RecordedProcess>& ranks)
{
    const Rank rank = *process.rank;
    std::size_t first = 0;
    for (; first < ranks.size(); first += ranks[first].rank->size) {
        if (ranks[first].rank->job == rank.job && ranks[first].rank->size == rank.size
            && ranks[first + rank.head.id].folder.empty())
            break;
    }
    while (ranks.size() < first + rank.size) {
        RecordedProcess& absent = ranks.emplace_back();
        absent.rank = {headOf<Rank>(ranks.size() - 1 - first), rank.size, rank.job};
        absent.firstOfJob = first;
        absent.host = "unknown host";
        absent.threads.emplace_back();
    }
    process.firstOfJob = first;
    ranks[first + rank.head.id] = std::move(process);
}

/// `warpline record` cannot watch a process on another host, so that one is taken to live as long as any did.
void extendUnwatched(std::vector<RecordedProcess>& processes, const std::vector<RecordedProcess>& silent)
{
    const auto isWatched = [](const RecordedProcess& process) { return process.lastAlive != 0; };
    std::set<std::string> watchedHosts;
    std::uint64_t last = 0;
    for (const RecordedProcess& process : processes) {
        last = std::max(last, process.folder.empty() ? 0 : process.clock(process.end));
        if (isWatched(process))
            watchedHosts.insert(process.host);
    }
    for (const RecordedProcess& process : silent) {
        if (isWatched(process))
            watchedHosts.insert(process.host);
    }
    // The launcher is among the silent ones, and outlives the ranks.
    const bool unwatched = std::ranges::any_of(processes, [&](const RecordedProcess& process) {
        return process.interrupted && !watchedHosts.contains(process.host);
    });
    for (const RecordedProcess& process : silent)
        last = std::max(last, unwatched ? process.start.realTime + (process.end - process.start.time) : 0);
    for (RecordedProcess& process : processes) {
        if (process.interrupted && !watchedHosts.contains(process.host))
            process.end += last - process.clock(process.end);
    }
}

void clipWindows(RecordedProcess& process)
{
    const std::uint64_t stop = process.start.stopTime != 0 ? process.start.stopTime : UINT64_MAX;
    std::uint64_t earliest = process.start.time;
    for (Interval& window : process.windows) {
        window = {std::max(window.from, earliest), std::min({window.to, stop, process.end})};
        earliest = std::max(earliest, window.to);
    }
    std::erase_if(process.windows, [](const Interval& window) { return window.from > window.to; });
}

} // namespace

std::string programName(const RecordedProcess& process)
{
    const std::string name = process.command.empty() ? "" : std::filesystem::path(process.command[0]).filename();
    return name.empty() ? "program" : validText(name);
}

void arrangeProcesses(std::vector<RecordedProcess> all, Recording& recording)
{
    findEnds(all);
    applyParentsReports(all);
    const std::vector<bool> rows = chooseRows(all);
    std::vector<RecordedProcess>& processes = recording.processes;
    std::vector<RecordedProcess> others;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (all[i].rank)
            placeRank(std::move(all[i]), processes);
        else
            (rows[i] ? others : recording.silent).push_back(std::move(all[i]));
    }
    std::ranges::stable_sort(others, {}, ncclRankOf);
    std::ranges::move(others, std::back_inserter(processes));
    alignClocks(processes);
    for (RecordedProcess& process : processes) {
        if (process.interrupted && hasGpuRecords(process)) {
            RecordedProcess whole = process; // Late records are dropped outside the windows, which are not clipped yet.
            whole.end = UINT64_MAX;
            process.end = std::max(process.end, GpuConversion(whole).end());
        }
    }
    extendUnwatched(processes, recording.silent);
    for (std::size_t i = 0; i < processes.size(); ++i) {
        RecordedProcess& process = processes[i];
        clipWindows(process);
        process.name = process.rank ? fmt::format("MPI Rank {}", i)
                                    : fmt::format("{} (pid {})", programName(process), process.start.head.id);
    }
}

} // namespace warpline::archive
