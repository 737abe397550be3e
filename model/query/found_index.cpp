#include "model/query/found_index.h"

#include "model/import/importer.h"
#include "model/import/staging/stage_trace.h"
#include "model/index/build/builder.h"
#include "model/index/cache.h"
#include "model/index/storage/sections.h"
#include "model/index/storage/shard_file.h"
#include "model/index/team.h"
#include "model/query/clock_offsets.h"
#include "model/trace/bytes.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <cmath>

namespace warpline {
namespace {

/// In the cache, and only for as long as the index is being built.
struct ConversionFolder {
    ~ConversionFolder()
    {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::filesystem::path path;
};

/// The share of the first open that staging takes, roughly.
constexpr double stagingShare = 0.7;

/// The same, with progress that runs from `from` to `to`.
OpenOptions partOfOpening(OpenOptions options, double from, double to)
{
    if (options.progress)
        options.progress = [whole = options.progress, from, to](double done) { whole(std::lerp(from, to, done)); };
    return options;
}

FoundTrace convertTrace(const FoundTrace& found, const std::filesystem::path& scratch, const std::stop_token& stop)
{
    // The trace takes its title from its folder.
    const std::string& entry = found.entry.native();
    const std::filesystem::path top = entry.substr(0, entry.size() - found.importer->entryPath.size() - 1);
    const std::filesystem::path folder = scratch / top.filename();
    try {
        std::filesystem::create_directories(folder);
    } catch (const std::filesystem::filesystem_error& error) {
        throwCacheError(error);
    }
    found.importer->convert(found.entry, folder, stop);
    return findTrace(folder);
}

void buildFoundTrace(const FoundTrace& found, const File& file, const OpenOptions& options, BuildPlan plan)
{
    // The writer of a single file or archive has seen to its clocks.
    if (found.parts.size() > 1)
        plan.review = [&](const Index& index) { return queryClockSkew(index, options.stop); };
    const ConversionFolder converted{std::filesystem::path(file.path()).replace_extension(".converted.warpline-part")};
    if (found.importer->stage) {
        const auto source = stageTrace(found, converted.path, partOfOpening(options, 0, stagingShare));
        buildIndex(*source, file, partOfOpening(options, stagingShare, 1), plan);
        return;
    }
    const FoundTrace readable = found.importer->convert ? convertTrace(found, converted.path, options.stop) : found;
    buildIndex(*readable.importer->open(readable.entry, options.stop), file, options, plan);
}

/// What the leader tells its team: to build these shards, or else that the index is ready.
struct TeamOrder {
    std::optional<ShardName> build;
    std::string path; ///< Of the cache folder, or of the index.
};

std::shared_ptr<const Index> followLeader(const FoundTrace& found, const OpenOptions& options, BuildPlan plan)
{
    Team& team = *options.team;
    auto order = fromBytes<TeamOrder>(team.hear());
    if (order.build) {
        plan.team = &team;
        plan.shard = order.build->withShard(team.member());
        ShardFile shard(order.path, plan.shard);
        buildFoundTrace(found, shard.file(), options, plan);
        order = fromBytes<TeamOrder>(team.hear());
        shard.keep();
    }
    return std::make_shared<const Index>(File(order.path, O_RDONLY));
}

std::string variantOf(std::span<const std::int64_t> shifts, const TracePart& part)
{
    return toBytes(std::vector(shifts.begin(), shifts.end()), part);
}

} // namespace

std::shared_ptr<const Index> indexOfFoundTrace(const FoundTrace& found, const OpenOptions& options,
                                               std::span<const std::int64_t> shifts)
{
    Team* const team = options.team;
    BuildPlan plan{shifts};
    if (team && !team->leads())
        return followLeader(found, options, plan);
    const auto build = [&](const File& file) {
        // The other formats say only at their end which rank an event is of, so the leader reads them alone.
        if (team && found.importer->open) {
            plan.team = team;
            plan.shard = newFamily(team->size());
            team->hear(toBytes(TeamOrder{plan.shard, absolute(file.path().parent_path())}));
        }
        const std::string before = cacheKey(found.files(), {});
        buildFoundTrace(found, file, options, plan);
        // Journals only grow, and are read up to a whole record. Any other trace would be half old and half new.
        if (!found.importer->convert && cacheKey(found.files(), {}) != before) {
            throw Error(fmt::format("{}: the trace changed while it was being read. Open it again once it is complete",
                                    found.entry.string()));
        }
    };
    auto index = cachedIndex(found.files(), build, variantOf(shifts, options.part));
    if (team)
        team->hear(toBytes(TeamOrder{{}, absolute(index->sections().files().front())}));
    return index;
}

} // namespace warpline
