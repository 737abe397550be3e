#include "model/analysis/waits/wait_search.h"

#include "model/analysis/waits/wait_scan.h"
#include "model/index/cache.h"
#include "model/index/storage/shard_file.h"
#include "model/query/forwarding.h"
#include "model/query/in_parallel.h"
#include "model/query/query_progress.h"

#include <fcntl.h>

namespace warpline {
namespace {

constexpr std::uint64_t messagesOfAWaitScan = 1 << 16;

/// Up to this many events, the waits need no room in the cache, which may then be read-only.
constexpr std::uint64_t eventsOfASmallTrace = 10'000'000;

/// Files that are mapped live on without their names.
struct PassingWaitFiles : WaitFiles {
    explicit PassingWaitFiles(const Trace& trace)
        : WaitFiles{!trace.peers() && trace.definitions().events <= eventsOfASmallTrace
                        ? std::filesystem::temp_directory_path()
                        : absolute(cacheFolder()),
                    newFamily(trace.peers() ? trace.peers()->size() : 1)}
    {
    }

    ~PassingWaitFiles()
    {
        std::error_code ignored;
        for (std::size_t shard = 0; shard < family.shards; ++shard)
            remove(shardPath(folder, family.withShard(shard)), ignored);
    }

    PassingWaitFiles(const PassingWaitFiles&) = delete;
    PassingWaitFiles& operator=(const PassingWaitFiles&) = delete;
};

Sections readWaitFiles(const WaitFiles& files)
{
    return Sections(File(shardPath(files.folder, files.family), O_RDONLY));
}

} // namespace

std::vector<WaitRun> scanWaitsOfShare(const Trace& trace, const CollectivePlan& plan, const WaitFiles& to,
                                      const std::stop_token& stop)
{
    ShardFile file(to.folder, to.family.withShard(trace.share().member), ShardFile::Named);
    WaitGatherer gatherer(trace.definitions(), file.writer());
    const std::vector<MpiRole> roles = mpiRoles(trace.definitions());
    const auto scanBatch = [&](const CommunicatorInstances& instances, std::size_t first, std::size_t last) {
        WaitScan scan(trace, roles, gatherer);
        scanCollectiveWaits(scan, instances, first, last);
        scan.flush();
    };
    visitCollectiveBatches(trace, plan, scanBatch, stop);

    std::vector<MessageId> pieces;
    const auto sentBy = [&](LocationId sender) { return trace.index()[sender].messages.rows.size; };
    for (const LocationId sender : locationsInShare(trace, {})) {
        for (std::uint64_t first = 0; first < sentBy(sender); first += messagesOfAWaitScan)
            pieces.push_back({sender, first});
    }
    const QueryProgress progress(stop, pieces.size());
    forEachInParallel(pieces.size(), [&](std::size_t i) {
        progress.advance();
        const MessageId first = pieces[i];
        WaitScan scan(trace, roles, gatherer);
        scanMessageWaits(scan, first.sender, first.row,
                         std::min(first.row + messagesOfAWaitScan, sentBy(first.sender)));
        scan.flush();
    });
    std::vector<WaitRun> runs = gatherer.finish();
    file.writer().finish();
    file.keep();
    return runs;
}

std::vector<LocationWaits> settleWaitsOfShare(const Trace& trace, const WaitFiles& from,
                                              const std::vector<WaitRun>& runs, const WaitFiles& to,
                                              const std::stop_token& stop)
{
    const Sections found = readWaitFiles(from);
    ShardFile file(to.folder, to.family.withShard(trace.share().member), ShardFile::Named);
    const std::vector<LocationId> locations = locationsInShare(trace, {});
    std::vector<LocationWaits> settled(locations.size());
    const QueryProgress progress(stop, locations.size());
    forEachInParallel(locations.size(), [&](std::size_t i) {
        progress.advance();
        std::vector<StoredWait> waits;
        for (auto run = std::ranges::lower_bound(runs, locations[i], {}, &WaitRun::location);
             run != runs.end() && run->location == locations[i]; ++run) {
            const auto more = found.values<StoredWait>(run->waits);
            waits.insert(waits.end(), more.begin(), more.end());
        }
        settled[i] = settleWaits(std::move(waits), file.writer());
    });
    file.writer().finish();
    file.keep();
    return settled;
}

WaitStates::Store findAllWaits(const Trace& trace, const std::stop_token& stop)
{
    const PassingWaitFiles found(trace);
    const PassingWaitFiles settled(trace);
    auto runs = joined(askShards(scanWaitsOfShare, trace, *usualCollectivePlan(trace, stop), found, stop));
    std::ranges::sort(runs, {}, &WaitRun::location);
    auto locations = joined(askShards(settleWaitsOfShare, trace, found, runs, settled, stop));
    return {readWaitFiles(settled), std::move(locations),
            lanesOf(trace.definitions(), matchingLocations(trace.definitions(), {}))};
}

} // namespace warpline
