#include "model/index/build/launch_linker.h"
#include "model/index/build/message_matcher.h"
#include "model/index/build/stages.h"
#include "model/index/storage/shard_file.h"
#include "model/trace/bytes.h"

#include <tbb/parallel_for.h>

#include <numeric>

namespace warpline {
namespace {

/// Mapped scratch pages are given back after about this many rows have been read.
constexpr std::uint64_t rowsBetweenReleases = 1 << 22;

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

} // namespace

void joinLocations(Build& build, const Sections& scratch)
{
    BuildContext& context = build.context;
    if (context.range)
        cropLocations(build, scratch);
    const std::vector<ProcessSpan>& processes = build.processes;
    std::vector<std::uint64_t> rows(processes.size());
    for (std::size_t i = 0; i < build.locations.size(); ++i) {
        const std::size_t rank = indexOf(context.definitions.locations[i].process);
        rows[rank] += build.locations[i].sends.size + build.locations[i].receives.size;
    }
    context.progress.beginStage(0.98, std::reduce(rows.begin(), rows.end()));
    std::atomic<std::uint64_t> read = 0;
    const auto timeToRelease = [&](std::size_t rank) {
        context.progress.add(0);
        const std::uint64_t before = read.fetch_add(rows[rank]);
        return before / rowsBetweenReleases != (before + rows[rank]) / rowsBetweenReleases;
    };

    MessageMatcher matcher(context, scratch, processes, build.locations);
    const auto family = fromBytes<ShardName>(build.team.hear(toBytes(newFamily(build.team.size()))));
    ShardFile sortedFile(build.folder, family.withShard(build.team.member()));
    tbb::parallel_for(std::size_t{0}, processes.size(), [&](std::size_t rank) {
        linkLaunches(context, scratch, processes[rank], build.locations);
        adoptCollectives(context, processes[rank], build.locations);
        matcher.sortReceives(rank, sortedFile.writer());
        if (timeToRelease(rank))
            scratch.release();
    });
    sortedFile.writer().finish();
    matcher.shareReceives(build.team);

    const Sections sorted = sortedFile.read();
    tbb::parallel_for(std::size_t{0}, processes.size(), [&](std::size_t rank) {
        matcher.matchSends(rank, sorted);
        if (timeToRelease(rank)) {
            scratch.release();
            sorted.release();
        }
    });
    matcher.countUnmatchedReceives(build.team, build.source.problems);
}

} // namespace warpline
