#include "model/index/build/builder.h"

#include "model/index/build/launch_linker.h"
#include "model/index/build/location_builder.h"
#include "model/index/build/message_matcher.h"
#include "model/index/index.h"
#include "model/index/stored_definitions.h"
#include "model/trace/kernel_names.h"
#include "model/trace/names.h"

#include <fcntl.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <numeric>

namespace warpline {
namespace {

/// Mapped scratch pages are given back after about this many rows have been read.
constexpr std::uint64_t rowsBetweenReleases = 1 << 22;

struct ScratchFile {
    explicit ScratchFile(const File& beside)
        : file(beside.path().string() + ".scratch", O_RDWR | O_CREAT | O_TRUNC)
    {
        std::filesystem::remove(file.path());
    }

    Sections finish()
    {
        writer.finish();
        return Sections(file);
    }

    File file;
    SectionWriter writer{file};
};

/// Reads the heaviest locations first, so that no core is left with a large one at the end.
std::vector<LocationResult> readLocations(Source& source, BuildContext& context)
{
    const std::size_t count = source.definitions.locations.size();
    std::vector<std::pair<std::uint64_t, LocationId>> order;
    std::uint64_t work = 0;
    for (std::size_t i = 0; i < count; ++i)
        work += order.emplace_back(source.weight(static_cast<LocationId>(i)), static_cast<LocationId>(i)).first;
    std::ranges::sort(order, std::greater{});
    context.progress.beginStage(0.8, work);

    std::vector<LocationResult> results(count);
    std::vector<std::unique_ptr<LocationBuilder>> unfinished(count);
    std::vector<std::uint64_t> ends(count + 1);
    std::atomic<std::size_t> next = 0;
    tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), [&](int) {
        for (std::size_t i = next++; i < count && !tbb::is_current_task_group_canceling(); i = next++) {
            const LocationId location = order[i].second;
            auto builder = std::make_unique<LocationBuilder>(context, location);
            source.read(location, *builder);
            ends[indexOf(location)] = builder->now();
            if (builder->needsTraceEnd())
                unfinished[indexOf(location)] = std::move(builder);
            else
                results[indexOf(location)] = builder->finish(0);
        }
    });

    // A source may know that its markers go on for longer.
    const std::uint64_t end = std::max(std::ranges::max(ends), storedTime(source.definitions.duration));
    source.definitions.duration = Nanoseconds(end);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        if (const auto builder = std::move(unfinished[i]))
            results[i] = builder->finish(end);
    });
    return results;
}

/// Joins the halves of non-blocking collectives that different threads of a process recorded.
void adoptCollectives(BuildContext& context, ProcessSpan process, std::span<LocationResult> locations)
{
    std::multimap<std::uint64_t, std::uint64_t> starts;
    for (std::size_t i = process.first; i < process.last; ++i)
        starts.merge(locations[i].collectiveStarts);
    for (std::size_t i = process.first; i < process.last; ++i) {
        const auto example
            = [&] { return context.definitions.fullName(static_cast<LocationId>(i)) + ": a non-blocking collective"; };
        TableWriter<CollectiveRow> rows(context.out);
        for (auto [request, row] : locations[i].collectiveEnds) {
            const auto start = starts.extract(request);
            row.duration = start ? row.end - std::min(row.end, start.mapped()) : 0;
            locations[i].problems.add(ProblemKind::UnfinishedOperation, example, start ? 0 : 1);
            rows.add(row);
        }
        locations[i].layout.adoptedCollectives = rows.finish();
        if (i + 1 == process.last)
            locations[i].problems.add(ProblemKind::UnfinishedOperation, example, starts.size());
    }
}

void joinLocations(Source& source, BuildContext& context, const Sections& scratch, const File& file,
                   std::span<LocationResult> locations)
{
    std::vector<ProcessSpan> processes(source.definitions.processes.size());
    std::vector<std::uint64_t> rows(processes.size());
    for (std::size_t i = 0; i < locations.size(); ++i) {
        const std::size_t rank = indexOf(source.definitions.locations[i].process);
        processes[rank] = {processes[rank].last == 0 ? i : processes[rank].first, i + 1};
        rows[rank] += locations[i].sends.size + locations[i].receives.size;
    }
    context.progress.beginStage(0.98, std::reduce(rows.begin(), rows.end()));
    std::atomic<std::uint64_t> read = 0;
    const auto timeToRelease = [&](std::size_t rank) {
        context.progress.add(0);
        const std::uint64_t before = read.fetch_add(rows[rank]);
        return before / rowsBetweenReleases != (before + rows[rank]) / rowsBetweenReleases;
    };

    MessageMatcher matcher(context, scratch, processes, locations);
    ScratchFile sortedFile(file);
    tbb::parallel_for(std::size_t{0}, processes.size(), [&](std::size_t rank) {
        linkLaunches(context, scratch, processes[rank], locations);
        adoptCollectives(context, processes[rank], locations);
        matcher.sortReceives(rank, sortedFile.writer);
        if (timeToRelease(rank))
            scratch.release();
    });
    const Sections sorted = sortedFile.finish();
    tbb::parallel_for(std::size_t{0}, processes.size(), [&](std::size_t rank) {
        matcher.matchSends(rank, sorted);
        if (timeToRelease(rank)) {
            scratch.release();
            sorted.release();
        }
    });
    matcher.countUnmatchedReceives(source.problems);
}

void completeDefinitions(Source& source, const BuildContext& context, std::span<const LocationResult> locations)
{
    Definitions& definitions = source.definitions;
    for (std::size_t i = 0; i < locations.size(); ++i) {
        definitions.locations[i].lanes = locations[i].lanes;
        definitions.locations[i].events = locations[i].events;
        definitions.events += locations[i].events;
        definitions.messages += locations[i].layout.messages.rows.size;
        definitions.kernels += locations[i].kernels;
        definitions.copies += locations[i].copies;
        source.problems.merge(locations[i].problems);
    }
    tbb::parallel_for(std::size_t{0}, definitions.functions.size(), [&](std::size_t i) {
        Function& function = definitions.functions[i];
        if (context.usedFunctions[i]) {
            function.used = true;
            function.name = demangled(function.rawName);
            function.shortName = shortened(function.name);
        } else {
            function = {.group = function.group};
        }
    });
    nameLibraryKernels(definitions.functions);
    definitions.strings = source.strings.list();
    definitions.problems = source.problems.list();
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
    Progress progress(options);
    SectionWriter out(file);
    ScratchFile scratch(file);
    BuildContext context{out, scratch.writer, source.definitions, progress, plan.shifts};
    if (!plan.shifts.empty()) {
        source.definitions.markers = shiftedMarkers(source.definitions, plan.shifts);
        source.definitions.duration = {};
        for (const Marker& marker : source.definitions.markers)
            source.definitions.duration = std::max(source.definitions.duration, marker.range.to);
    }

    std::vector<LocationResult> locations = readLocations(source, context);
    joinLocations(source, context, scratch.finish(), file, locations);
    completeDefinitions(source, context, locations);

    OverviewBuilder overview;
    for (OverviewBuilder& part : context.overviews)
        overview.merge(part);
    std::vector<LocationLayout> layouts;
    layouts.reserve(locations.size());
    for (const LocationResult& location : locations)
        layouts.push_back(location.layout);
    RootLayout root{SectionId::Empty, out.append(layouts, Shelf::FirstFrame),
                    overview.finish(out, source.definitions.duration.count())};
    const auto finish = [&] {
        const std::string definitions = storeDefinitions(source.definitions);
        root.definitions = out.append(std::as_bytes(std::span(definitions)), Shelf::FirstFrame);
        out.finish(out.append(std::vector{root}, Shelf::FirstFrame));
    };
    finish();
    if (const std::optional<Problem> problem = plan.review ? plan.review(Index(file)) : std::nullopt) {
        source.definitions.problems.push_back(*problem);
        finish();
    }
    progress.beginStage(1, 1);
    progress.add(1);
}

} // namespace warpline
