#include "model/index/build/builder.h"

#include "model/index/build/stages.h"
#include "model/index/index.h"
#include "model/index/storage/shard_file.h"
#include "model/query/scope.h"
#include "model/trace/bytes.h"

#include <tbb/task_arena.h>

namespace warpline {
namespace {

/// Publishes what has been read, as an index of its own in the same file.
class Previews {
public:
    Previews(const Build& build, const File& file, const OpenOptions& options)
        : m_build(build)
        , m_file(file)
        , m_options(options)
    {
    }

    void add(LocationId location, std::uint64_t end)
    {
        std::unique_lock lock(m_mutex);
        m_read.push_back(location);
        m_end = std::max(m_end, Nanoseconds(end));
        const Clock::time_point start = Clock::now();
        if (start < m_due)
            return;
        m_due = Clock::time_point::max();
        const std::vector<LocationId> read = m_read;
        const Nanoseconds duration = m_end;
        lock.unlock();
        tbb::this_task_arena::isolate([&] { publish(read, duration); });
        lock.lock();
        m_due = Clock::now()
            + std::max<Clock::duration>(m_options.previewInterval, (Clock::now() - start) * restAfterWork);
    }

private:
    using Clock = std::chrono::steady_clock;

    /// So that previews take a small share of the time and of the file.
    static constexpr int restAfterWork = 20;

    void publish(std::span<const LocationId> read, Nanoseconds duration) const
    {
        Definitions definitions = completeDefinitions(m_build, read);
        definitions.loading = true;
        definitions.duration = std::max(definitions.duration, duration);
        for (Process& process : definitions.processes)
            process.absent = true;
        for (const LocationId location : read) {
            const ProcessId rank = definitions[location].process;
            definitions.processes[indexOf(rank)].absent = m_build.source.definitions[rank].absent;
        }
        finishIndex(m_build, read, definitions, {});
        m_options.preview(Trace(std::make_shared<const Index>(m_file)));
    }

    const Build& m_build;
    const File& m_file;
    const OpenOptions& m_options;
    std::mutex m_mutex;
    std::vector<LocationId> m_read;
    Nanoseconds m_end{};
    Clock::time_point m_due = Clock::now() + m_options.previewInterval / 2;
};

std::vector<bool> ranksLeftOut(const TracePart& part, std::size_t processes)
{
    std::vector<bool> leftOut(processes, !part.ranks.empty());
    for (const ProcessId rank : part.ranks.empty() ? std::vector<ProcessId>() : parseRanks(part.ranks, processes))
        leftOut[indexOf(rank)] = false;
    return leftOut;
}

std::vector<ProcessSpan> processesToRead(const Source& source, const std::vector<bool>& leftOut, const Team& team)
{
    std::vector<ProcessSpan> processes(leftOut.size());
    std::vector<std::uint64_t> weights(leftOut.size());
    for (std::size_t i = 0; i < source.definitions.locations.size(); ++i) {
        if (const std::size_t rank = indexOf(source.definitions.locations[i].process); !leftOut[rank]) {
            processes[rank] = {processes[rank].last == 0 ? i : processes[rank].first, i + 1};
            weights[rank] += source.weight(static_cast<LocationId>(i));
        }
    }
    const std::vector<std::size_t> starts = shareOut(weights, team.size());
    for (std::size_t rank = 0; rank < processes.size(); ++rank) {
        if (rank < starts[team.member()] || rank >= starts[team.member() + 1])
            processes[rank] = {};
    }
    return processes;
}

void shiftDefinitions(Definitions& definitions, std::span<const std::int64_t> shifts)
{
    definitions.markers = shiftedMarkers(definitions, shifts);
    definitions.duration = {};
    for (const Marker& marker : definitions.markers)
        definitions.duration = std::max(definitions.duration, marker.range.to);
}

void finishWholeIndex(Build& build, OverviewBuilder& overviews, const File& file, const BuildPlan& plan)
{
    const std::vector<LocationId> all = matchingLocations(build.source.definitions, {});
    Definitions definitions = completeDefinitions(build, all);
    for (const LocationResult& location : build.locations)
        build.source.problems.merge(location.problems);
    definitions.problems = build.source.problems.list();
    const OverviewLayout overview = overviews.finish(build.context.out, definitions.duration.count());
    finishIndex(build, all, definitions, overview);
    if (const std::optional<Problem> problem = plan.review ? plan.review(Index(file)) : std::nullopt) {
        definitions.problems.push_back(*problem);
        finishIndex(build, all, definitions, overview);
    }
}

} // namespace

std::vector<Marker> shiftedMarkers(const Definitions& definitions, std::span<const std::int64_t> shifts)
{
    std::unordered_map<std::string_view, std::int64_t> byName;
    for (std::size_t rank = 0; rank < shifts.size(); ++rank)
        byName.emplace(definitions.processes[rank].name, shifts[rank]);
    std::vector<Marker> markers = definitions.markers;
    for (Marker& marker : markers) {
        const auto named = byName.find(std::string_view(marker.scope).substr(0, marker.scope.find(" · ")));
        const Nanoseconds shift(named != byName.end() ? named->second : shifts.front());
        marker.range = {marker.range.from + shift, marker.range.to + shift};
    }
    std::ranges::stable_sort(markers, {}, [](const Marker& marker) { return marker.range.from; });
    return markers;
}

void buildIndex(Source& source, const File& file, const OpenOptions& options, const BuildPlan& plan)
{
    Team alone;
    Team& team = plan.team ? *plan.team : alone;
    const std::filesystem::path folder = file.path().parent_path();
    Progress progress(options);
    SectionWriter out(file, plan.shard);
    ShardFile scratch(folder, newFamily());
    BuildContext context{out,      scratch.writer(), source.definitions,
                         progress, plan.shifts,      ranksLeftOut(options.part, source.definitions.processes.size())};
    source.definitions.part = options.part;
    if (const TracePart& part = options.part; part.isTimeRange()) {
        const std::uint64_t from = storedTime(part.from.value_or(Nanoseconds{}));
        context.range = {from, std::max(from, storedTime(part.to.value_or(Nanoseconds::max())))};
    }
    if (!plan.shifts.empty())
        shiftDefinitions(source.definitions, plan.shifts);
    if (team.size() > 1) {
        source.internAllTexts();
        source.strings.shareIds(team.member(), team.size());
    }

    Build build{source, context, team, folder, processesToRead(source, context.leftOut, team)};
    Previews previews(build, file, options);
    readLocations(build, [&](LocationId location, std::uint64_t end) {
        if (options.preview && team.size() == 1)
            previews.add(location, end);
    });
    scratch.writer().finish();
    joinLocations(build, scratch.read());
    if (!team.leads())
        out.finish();
    OverviewBuilder overview = gatherResults(build);
    if (team.leads())
        finishWholeIndex(build, overview, file, plan);
    progress.beginStage(1, 1);
    progress.add(1);
}

} // namespace warpline
