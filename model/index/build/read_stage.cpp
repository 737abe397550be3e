#include "model/index/build/location_builder.h"
#include "model/index/build/stages.h"
#include "model/index/index.h"
#include "model/trace/bytes.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace warpline {
namespace {

std::uint64_t latestOfTeam(Team& team, std::uint64_t time)
{
    return fromBytes<std::uint64_t>(team.meet(toBytes(time), [](const std::vector<std::string>& members) {
        std::uint64_t latest = 0;
        for (const std::string& bytes : members)
            latest = std::max(latest, fromBytes<std::uint64_t>(bytes));
        return toBytes(latest);
    }));
}

} // namespace

void readLocations(Build& build, const std::function<void(LocationId, std::uint64_t)>& finished)
{
    Source& source = build.source;
    std::vector<std::pair<std::uint64_t, LocationId>> order;
    std::uint64_t work = 0;
    for (const ProcessSpan process : build.processes) {
        for (std::size_t i = process.first; i < process.last; ++i)
            work += order.emplace_back(source.weight(static_cast<LocationId>(i)), static_cast<LocationId>(i)).first;
    }
    // Those so heavy that a core could be left with one at the end go first. The rest fill a timeline from the top.
    const std::uint64_t light = work / (32 * tbb::this_task_arena::max_concurrency());
    std::ranges::stable_sort(order, std::greater{}, [&](const auto& entry) { return entry.first / (light + 1); });
    build.context.progress.beginStage(0.8, work);

    std::vector<std::unique_ptr<LocationBuilder>> unfinished(order.size());
    std::vector<std::uint64_t> ends(order.size() + 1);
    std::atomic<std::size_t> next = 0;
    tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), [&](int) {
        for (std::size_t i = next++; i < order.size() && !tbb::is_current_task_group_canceling(); i = next++) {
            const LocationId location = order[i].second;
            auto builder = std::make_unique<LocationBuilder>(build.context, location);
            source.read(location, *builder);
            ends[i] = builder->now();
            if (builder->needsTraceEnd()) {
                unfinished[i] = std::move(builder);
            } else {
                build.locations[indexOf(location)] = builder->finish(0);
                finished(location, ends[i]);
            }
        }
    });

    // A source may know that its markers go on for longer.
    const std::uint64_t end
        = latestOfTeam(build.team, std::max(std::ranges::max(ends), storedTime(source.definitions.duration)));
    source.definitions.duration = Nanoseconds(end);
    tbb::parallel_for(std::size_t{0}, order.size(), [&](std::size_t i) {
        if (const auto builder = std::move(unfinished[i]))
            build.locations[indexOf(order[i].second)] = builder->finish(end);
    });
}

} // namespace warpline
