// Which processes and threads of the exports get rows, under which names and in which order.
#include "model/import/nsys/export_file.h"
#include "model/import/staging/stream_names.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpline::nsys {
namespace {

struct FoundProcess {
    const ExportFile* file;
    GlobalId id;
    Interest interest;
    std::optional<std::uint32_t> rank;
};

template <class Map>
std::string_view nameIn(const Map& names, const typename Map::key_type& key)
{
    const auto found = names.find(key);
    return found == names.end() ? std::string_view() : found->second;
}

/// Leaves out the profiler's own threads, and those of which only the profiler's work is known.
bool deservesRow(const ExportFile& file, const TrackKey& key, const Track& track)
{
    const bool ofThread = key.kind == TrackKind::Thread || key.kind == TrackKind::Samples;
    const std::string_view name = ofThread ? nameIn(file.threadNames, key.owner) : "";
    const bool profiler
        = name.starts_with("[NSys") || name.starts_with("CUPTI worker") || name.ends_with("CommsProcesso");
    // The OS runtime tracer leaves a few calls named "[Unknown]" on a thread 0 that does not exist.
    const bool phantom = ofThread && key.owner != 0 && tidOf(key.owner) == 0;
    return track.interest > (profiler || phantom ? Interest::System : Interest::Overhead);
}

/// The most telling come first.
std::vector<FoundProcess> findProcesses(const ExportFile& file)
{
    std::map<GlobalId, Interest> interests;
    for (const auto& [key, track] : file.tracks) {
        if (key.kind != TrackKind::Metrics && deservesRow(file, key, track))
            interests[processOf(key.owner)] = std::max(interests[processOf(key.owner)], track.interest);
    }
    if (interests.empty())
        interests[0] = Interest::Overhead;

    std::vector<FoundProcess> found;
    for (const auto& [id, interest] : interests) {
        const auto rank = file.ranks.find(id);
        found.push_back({&file, id, interest, rank == file.ranks.end() ? std::nullopt : std::optional(rank->second)});
    }
    std::ranges::stable_sort(found, std::greater{}, &FoundProcess::interest);
    // The launcher's rank is that of the whole command, so it is one process's only if that one stands out.
    if (file.ranks.empty() && (found.size() == 1 || found[0].interest > found[1].interest))
        found[0].rank = file.launcherRank;
    return found;
}

std::string processName(const FoundProcess& process)
{
    if (process.id == 0)
        return process.file->shownPath.stem().string();
    const std::string_view name = nameIn(process.file->processNames, process.id);
    const std::string program = std::filesystem::path(name).filename().string();
    return program.empty() ? fmt::format("Process {}", pidOf(process.id))
                           : fmt::format("{} ({})", program, pidOf(process.id));
}

std::string threadName(const ExportFile& file, GlobalId thread)
{
    const std::string_view name = nameIn(file.threadNames, thread);
    // Linux names a thread after the first 15 bytes of its program.
    const std::string program = std::filesystem::path(nameIn(file.processNames, processOf(thread))).filename().string();
    const bool unnamed = name.empty() || name == program || name == program.substr(0, 15);
    if (tidOf(thread) == pidOf(thread))
        return unnamed ? "Main thread" : fmt::format("Main thread ({})", name);
    return unnamed ? fmt::format("Thread {}", tidOf(thread)) : fmt::format("Thread {} ({})", tidOf(thread), name);
}

TrackPlace placeOf(const ExportFile& file, const TrackKey& key)
{
    const std::int64_t threadOrder = tidOf(key.owner) == pidOf(key.owner) ? 0 : 2 * (tidOf(key.owner) + 1);
    switch (key.kind) {
    case TrackKind::Thread:
        return {.location = {threadName(file, key.owner)}, .order = threadOrder};
    case TrackKind::Samples:
        return {.location = {threadName(file, key.owner) + " · Samples"}, .order = threadOrder + 1};
    case TrackKind::Stream:
        return {.location
                = streamLocation(key.device, key.stream, nameIn(file.streamNames, {pidOf(key.owner), key.stream}))};
    case TrackKind::UnifiedMemory:
        return {.location = {.name = fmt::format("GPU {} · unified memory", key.device),
                             .kind = LocationKind::Stream,
                             .device = key.device}};
    case TrackKind::Memory:
        return {.location = {"GPU memory", LocationKind::Counters}};
    case TrackKind::Metrics:
        break;
    }
    return {.location = {fmt::format("GPU {} metrics", key.device), LocationKind::Counters}, .order = key.device + 1};
}

/// Metrics are of a whole device. They are shown with the first process that uses it.
GlobalId ownerOfMetrics(const ExportFile& file, std::int64_t device, GlobalId otherwise)
{
    const auto user = std::ranges::find_if(file.tracks, [&](const auto& entry) {
        return entry.first.kind == TrackKind::Stream && entry.first.device == device;
    });
    return user == file.tracks.end() ? otherwise : user->first.owner;
}

} // namespace

void placeTracks(std::span<const std::unique_ptr<ExportFile>> files, Stage& stage)
{
    std::vector<FoundProcess> processes;
    std::map<const ExportFile*, GlobalId> leaders;
    std::optional<std::int64_t> earliestStart;
    for (const auto& file : files) {
        const std::vector<FoundProcess> found = findProcesses(*file);
        processes.insert(processes.end(), found.begin(), found.end());
        leaders[file.get()] = found.front().id;
        if (file->sessionStart)
            earliestStart = std::min(*file->sessionStart, earliestStart.value_or(INT64_MAX));
    }
    std::ranges::stable_sort(processes, std::greater{}, &FoundProcess::interest);
    std::map<std::pair<const ExportFile*, GlobalId>, StagedProcessId> staged;
    for (const FoundProcess& process : processes)
        staged[{process.file, process.id}] = stage.addProcess({process.rank, processName(process), process.file->host});

    ProblemLog problems;
    for (const auto& file : files) {
        if (!file->sessionStart && files.size() > 1) {
            problems.add(ProblemKind::NotRecorded, [&] {
                return file->name() + " does not say when it began. It is taken to begin with the earliest file";
            });
        }
        const std::int64_t shift = file->absoluteTimes ? 0 : file->sessionStart.value_or(earliestStart.value_or(0));
        for (const auto& [key, track] : file->tracks) {
            if (!deservesRow(*file, key, track))
                continue;
            const bool metrics = key.kind == TrackKind::Metrics;
            const GlobalId owner = metrics ? ownerOfMetrics(*file, key.device, leaders[file.get()]) : key.owner;
            TrackPlace place = placeOf(*file, key);
            place.process = staged.at({file.get(), processOf(owner)});
            place.shift = shift;
            stage.place(track.id, std::move(place));
        }
        for (auto [thread, mark] : file->marks) {
            const auto rank = file->ranks.find(processOf(thread));
            const std::string process = rank == file->ranks.end() ? processName({file.get(), processOf(thread), {}, {}})
                                                                  : fmt::format("Rank {}", rank->second);
            mark.scope = fmt::format("{} · {}", process, threadName(*file, thread));
            mark.range = {mark.range.from + Nanoseconds(shift), mark.range.to + Nanoseconds(shift)};
            stage.addMarker(std::move(mark));
        }
    }
    stage.addProblems(problems);
}

} // namespace warpline::nsys
