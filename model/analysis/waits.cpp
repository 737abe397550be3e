#include "model/analysis/waits.h"

#include "model/analysis/kept_result.h"
#include "model/analysis/waits/wait_scan.h"
#include "model/query/call_filter.h"
#include "model/query/in_parallel.h"
#include "model/query/query_progress.h"

#include <map>

namespace warpline {
namespace {

/// Messages or parts of collectives.
constexpr std::uint64_t waitScanStride = 1 << 16;

WaitStates::Store findAllWaits(const Trace& trace, const std::stop_token& stop)
{
    const Index& index = trace.index();
    const Definitions& definitions = index.definitions();
    std::vector<CommunicatorInstances> communicators = matchCollectives(index, CommunicatorId::None, stop);

    struct Piece {
        const CommunicatorInstances* instances; ///< Null for messages.
        LocationId sender;
        std::uint64_t first, last;
    };
    std::vector<Piece> pieces;
    for (const CommunicatorInstances& instances : communicators) {
        for (std::size_t first = 0, last = 0; first < instances.size(); first = last) {
            while (last < instances.size() && instances.firsts[last] < instances.firsts[first] + waitScanStride)
                ++last;
            pieces.push_back({&instances, LocationId::None, first, last});
        }
    }
    for (std::size_t i = 0; i < definitions.locations.size(); ++i) {
        const auto sender = static_cast<LocationId>(i);
        const std::uint64_t count = index[sender].messages.rows.size;
        for (std::uint64_t first = 0; first < count; first += waitScanStride)
            pieces.push_back({nullptr, sender, first, std::min(first + waitScanStride, count)});
    }

    const std::vector<MpiRole> roles = mpiRoles(definitions);
    const QueryProgress progress(stop, pieces.size());
    WaitGatherer gatherer(definitions);
    forEachInParallel(pieces.size(), [&](std::size_t i) {
        progress.advance();
        const Piece& piece = pieces[i];
        WaitScan scan(trace, roles, gatherer);
        if (piece.instances)
            scanCollectiveWaits(scan, *piece.instances, piece.first, piece.last);
        else
            scanMessageWaits(scan, piece.sender, piece.first, piece.last);
        scan.flush();
    });
    communicators.clear();
    return gatherer.finish(stop);
}

struct WaitSum {
    std::uint64_t count = 0;
    Nanoseconds total{};
    Wait longest;

    void add(const WaitSum& other)
    {
        count += other.count;
        total += other.total;
        if (other.longest.range.length() > longest.range.length())
            longest = other.longest;
    }
};

/// Sums the scope's waits, clipped, by what `keyOf` gives for each.
template <class KeyOf>
auto sumWaitsBy(const Trace& trace, const Scope& scope, const std::stop_token& stop, KeyOf keyOf)
{
    using Sums = std::map<decltype(keyOf(Wait{})), WaitSum>;
    const CallFilter filter(trace.definitions(), scope.filter);
    const WaitStates states = queryWaitStates(trace, stop);
    const std::vector<LocationId> locations = matchingLocations(trace.definitions(), scope.filter);
    const QueryProgress progress(stop, locations.size());
    std::vector<Sums> parts(locations.size());
    forEachInParallel(locations.size(), [&](std::size_t i) {
        progress.advance();
        const auto numbers = states.near(locations[i], scope.range);
        for (std::size_t number = numbers.first; number < numbers.second; ++number) {
            if (number % waitScanStride == 0)
                throwIfStopped(stop);
            Wait wait = states.at(locations[i], number);
            wait.range = {std::max(wait.range.from, scope.range.from), std::min(wait.range.to, scope.range.to)};
            if (wait.range.from < wait.range.to && (filter.keepsAll() || filter.keeps(queryCall(trace, wait.call))))
                parts[i][keyOf(wait)].add({1, wait.range.length(), wait});
        }
    });
    Sums sums;
    for (const Sums& part : parts) {
        for (const auto& [key, sum] : part)
            sums[key].add(sum);
    }
    return sums;
}

} // namespace

std::string_view waitPatternName(WaitPattern pattern)
{
    constexpr std::array<std::string_view, waitPatternCount> names{"late_sender", "late_receiver",  "wait_at_barrier",
                                                                   "wait_at_nxn", "late_broadcast", "early_reduce"};
    return names[indexOf(pattern)];
}

std::string_view waitPatternTitle(WaitPattern pattern)
{
    constexpr std::array<std::string_view, waitPatternCount> titles{"Late sender", "Late receiver",  "Wait at barrier",
                                                                    "Wait at N×N", "Late broadcast", "Early reduce"};
    return titles[indexOf(pattern)];
}

WaitStates queryWaitStates(const Trace& trace, const std::stop_token& stop)
{
    return WaitStates(keptResult<WaitStates::Store>(trace, stop, [&] { return findAllWaits(trace, stop); }));
}

std::vector<WaitStatistics> queryWaits(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    const auto keyOf = [&](const Wait& wait) {
        return std::pair(wait.pattern, trace.definitions()[wait.call.lane.location].process);
    };
    std::vector<WaitStatistics> rows;
    for (const auto& [key, sum] : sumWaitsBy(trace, scope, stop, keyOf))
        rows.push_back({key.first, key.second, sum.count, sum.total, sum.longest});
    return rows;
}

std::vector<Blame> queryBlame(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    const auto keyOf = [&](const Wait& wait) { return trace.definitions()[wait.cause.lane.location].process; };
    std::vector<Blame> rows;
    for (const auto& [rank, sum] : sumWaitsBy(trace, scope, stop, keyOf))
        rows.push_back({rank, sum.count, sum.total, sum.longest});
    std::ranges::stable_sort(rows, std::greater{}, &Blame::caused);
    return rows;
}

} // namespace warpline
