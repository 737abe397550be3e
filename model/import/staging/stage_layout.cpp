// Stage: from tracks and the processes of files to ranks, locations and one time axis.
#include "model/import/staging/stage.h"
#include "model/import/staging/staged_source.h"
#include "model/trace/unknown_host.h"

#include <fmt/core.h>

namespace warpline {
namespace {

struct PlacedTrack {
    TrackPlace place;
    std::vector<SpoolRun> runs;
    ProcessId rank{};

    auto key() const
    {
        const Location& at = place.location;
        return std::tie(rank, at.kind, at.device, at.stream, place.order, at.name);
    }
};

/// A profiler with a schedule writes a file for each of a rank's cycles. Processes of one rank and node are one, if
/// they have a thread of the same name and never run at the same time.
void joinCyclesOfRanks(const std::vector<StagedProcess>& staged, std::span<PlacedTrack> tracks)
{
    struct Cycle {
        Span span{INT64_MAX, INT64_MIN};
        std::vector<TrackPlace*> places;
    };
    std::map<std::pair<std::uint32_t, std::string>, std::map<StagedProcessId, Cycle>> ranks;
    for (PlacedTrack& track : tracks) {
        const StagedProcess& process = staged[indexOf(track.place.process)];
        if (!process.rank)
            continue;
        Cycle& cycle = ranks[{*process.rank, process.node}][track.place.process];
        cycle.places.push_back(&track.place);
        for (const SpoolRun& run : track.runs) {
            cycle.span = {std::min(cycle.span.start, run.span.start + track.place.shift),
                          std::max(cycle.span.end, run.span.end + track.place.shift)};
        }
    }
    for (auto& [rank, cycles] : ranks) {
        std::vector<Span> spans;
        std::map<std::pair<LocationKind, std::string>, std::int64_t> orders;
        for (auto& entry : cycles) {
            const Cycle& cycle = entry.second;
            const auto overlaps
                = [&](Span span) { return span.start <= cycle.span.end && cycle.span.start <= span.end; };
            const auto isKnown = [&](const TrackPlace* place) {
                return orders.contains({LocationKind::Thread, place->location.name});
            };
            const bool first = spans.empty();
            if (!first && (std::ranges::any_of(spans, overlaps) || std::ranges::none_of(cycle.places, isKnown)))
                continue;
            spans.push_back(cycle.span);
            for (TrackPlace* place : cycle.places) {
                const auto known = orders.try_emplace({place->location.kind, place->location.name}, place->order).first;
                place->order = first ? place->order : known->second;
                place->process = cycles.begin()->first;
            }
        }
    }
}

/// Gives each process with events its place in the definitions. Events name ranks below `namedRanks`.
void assignRanks(const std::vector<StagedProcess>& staged, std::uint32_t namedRanks, std::span<PlacedTrack> tracks,
                 Source& source)
{
    std::map<StagedProcessId, ProcessId> ranks;
    for (const PlacedTrack& track : tracks)
        ranks[track.place.process] = ProcessId::None;
    std::vector<Process>& processes = source.definitions.processes;
    std::map<std::string, NodeId> nodes;
    const auto reserve = [&](std::size_t count) {
        while (processes.size() < count)
            processes.push_back({fmt::format("Rank {}", processes.size()), NodeId{}, true});
    };
    const auto occupy = [&](std::size_t rank, const StagedProcess& process) {
        const auto [node, added] = nodes.try_emplace(process.node, static_cast<NodeId>(nodes.size()));
        if (added)
            source.definitions.nodes.push_back({process.node.empty() ? std::string(unknownHost) : process.node});
        processes[rank].node = node->second;
        processes[rank].absent = false;
        if (process.showsName && process.rank == rank)
            processes[rank].name = process.name;
        return static_cast<ProcessId>(rank);
    };

    for (auto& [id, rank] : ranks) {
        const StagedProcess& process = staged[indexOf(id)];
        if (!process.rank || *process.rank >= rankLimit)
            continue;
        reserve(*process.rank + 1);
        if (processes[*process.rank].absent)
            rank = occupy(*process.rank, process);
        else
            source.problems.add(ProblemKind::DuplicateRank, [&] { return processes[*process.rank].name; });
    }
    // Where no process knows its rank, messages go by the order of the processes.
    if (!processes.empty())
        reserve(namedRanks);
    for (auto& [id, rank] : ranks) {
        if (rank != ProcessId::None)
            continue;
        const StagedProcess& process = staged[indexOf(id)];
        processes.push_back({process.name.empty() ? fmt::format("Process {}", processes.size()) : process.name});
        rank = occupy(processes.size() - 1, process);
    }
    if (!processes.empty())
        reserve(namedRanks);
    for (PlacedTrack& track : tracks)
        track.rank = ranks[track.place.process];
}

/// Moves the earliest event to zero, and returns the time of the last.
std::int64_t moveToZero(std::span<PlacedTrack> tracks, std::span<Marker> markers, std::string_view title)
{
    Span all{INT64_MAX, INT64_MIN};
    const auto include = [&](std::int64_t start, std::int64_t end) {
        all = {std::min(all.start, start), std::max(all.end, end)};
    };
    for (const PlacedTrack& track : tracks) {
        for (const SpoolRun& run : track.runs)
            include(run.span.start + track.place.shift, run.span.end + track.place.shift);
    }
    for (const Marker& marker : markers)
        include(marker.range.from.count(), std::max(marker.range.from, marker.range.to).count());
    if (all.start > all.end)
        return 0;
    if (static_cast<std::uint64_t>(all.end) - static_cast<std::uint64_t>(all.start) >= timeLimit) {
        throw Error(fmt::format("{}: the events span more than the limit of 36 years. Their times do not come from one "
                                "clock, or the files not from one run",
                                title));
    }
    for (PlacedTrack& track : tracks) {
        for (SpoolRun& run : track.runs)
            run.shift = track.place.shift - all.start;
    }
    for (Marker& marker : markers)
        marker.range = {marker.range.from - Nanoseconds(all.start), marker.range.to - Nanoseconds(all.start)};
    return all.end - all.start;
}

} // namespace

std::unique_ptr<Source> Stage::finish(std::string format, std::string_view title)
{
    std::vector<PlacedTrack> tracks;
    for (std::size_t i = 0; i < m_places.size(); ++i) {
        std::vector<SpoolRun> runs = m_spool->takeRuns(static_cast<TrackId>(i));
        if (const std::optional<TrackPlace>& where = m_places[i]; where && !runs.empty())
            tracks.push_back({*where, std::move(runs)});
    }

    auto source = std::make_unique<StagedSource>();
    Definitions& definitions = source->definitions = std::move(m_definitions);
    if (m_numbersByName)
        source->ids = sortDefinitionsByName(definitions);
    definitions.format = std::move(format);
    definitions.title = valid(title);
    source->problems = std::move(m_problems);
    if (tracks.empty() && std::ranges::count(source->problems.list(), ProblemKind::NotRecorded, &Problem::kind) == 0)
        source->problems.add(ProblemKind::NotRecorded, [] { return "the trace holds no events"; });
    std::vector<std::string_view> texts(m_strings.size());
    for (const auto& [text, id] : m_strings)
        texts[indexOf(id)] = text;
    for (const std::string_view text : texts)
        source->strings.intern(text);
    m_strings.clear();

    joinCyclesOfRanks(m_processes, tracks);
    assignRanks(m_processes, m_spool->ranks(), tracks, *source);
    source->traceEnd = moveToZero(tracks, definitions.markers, definitions.title);
    definitions.duration = Nanoseconds(source->traceEnd);
    std::ranges::sort(definitions.markers, {}, [](const Marker& marker) {
        return std::tie(marker.range.from, marker.range.to, marker.text, marker.category, marker.scope);
    });
    std::ranges::stable_sort(tracks, {}, &PlacedTrack::key);
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        if (i == 0 || tracks[i].key() != tracks[i - 1].key()) {
            definitions.locations.emplace_back(tracks[i].place.location).process = tracks[i].rank;
            source->runs.emplace_back();
        }
        std::ranges::move(tracks[i].runs, std::back_inserter(source->runs.back()));
    }
    source->tracks = m_places.size();
    source->spool = std::move(m_spool);
    return source;
}

} // namespace warpline
