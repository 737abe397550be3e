#include "model/analysis/timeline_marks.h"

#include "model/analysis/waits.h"
#include "model/query/forwarding.h"

#include <cmath>

namespace warpline {
namespace {

constexpr std::size_t mostWaitersRead = 2048;
constexpr std::int64_t pathStretchesAPixel = 4;

std::vector<std::uint16_t> waitSharesOf(const WaitStates& waits, const WaitBandsQuery& query, const WaiterBand& band)
{
    const std::size_t read = std::min(band.waiters.size(), mostWaitersRead / query.bands.size() + 1);
    std::vector<double> before(query.edges.size());
    for (std::size_t i = 0; i < read; ++i) {
        const LocationId waiter = band.waiters[i * band.waiters.size() / read];
        for (std::size_t edge = 0; edge < before.size(); ++edge)
            before[edge] += static_cast<double>(waits.before(waiter, query.edges[edge]).count());
    }
    std::vector<std::uint16_t> shares;
    for (std::size_t edge = 1; edge < before.size(); ++edge) {
        const auto length = static_cast<double>((query.edges[edge] - query.edges[edge - 1]).count());
        shares.push_back(
            std::lround((before[edge] - before[edge - 1]) / static_cast<double>(read) / length * band.height));
    }
    return shares;
}

} // namespace

std::vector<bool> queryWaiters(const Trace& trace, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryWaiters, trace, stop);
    const WaitStates waits = queryWaitStates(trace, stop);
    std::vector<bool> waiters(trace.definitions().locations.size());
    for (std::size_t i = 0; i < waiters.size(); ++i)
        waiters[i] = waits.size(static_cast<LocationId>(i)) > 0;
    return waiters;
}

std::vector<BandWaiting> queryWaitBands(const Trace& trace, const WaitBandsQuery& query, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryWaitBands, trace, query, stop);
    const WaitStates waits = queryWaitStates(trace, stop);
    std::vector<BandWaiting> answers;
    for (const WaiterBand& band : query.bands) {
        throwIfStopped(stop);
        BandWaiting& answer = answers.emplace_back();
        if (band.waiters.empty())
            continue;
        const auto near = waits.near(band.waiters.front(), query.range);
        if (band.waiters.size() == 1 && near.second - near.first <= static_cast<std::size_t>(query.mostSingleWaits)) {
            for (std::size_t i = near.first; i < near.second; ++i) {
                if (const Wait wait = waits.at(band.waiters.front(), i);
                    wait.range.length() >= query.shortestSingleWait)
                    answer.waits.emplace_back(wait.call.lane, wait.range);
            }
        } else if (band.height > 0) {
            answer.shares = waitSharesOf(waits, query, band);
        }
    }
    return answers;
}

PathPart queryPathPart(const Trace& trace, TimeRange range, int width, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryPathPart, trace, range, width, stop);
    const auto path = queryCriticalPath(trace, trace.definitions().wholeRange(), stop);
    const auto endingAfter = [&](Nanoseconds time) {
        return std::ranges::partition_point(*path, [&](const PathStretch& part) { return part.range.to <= time; });
    };
    const auto first = endingAfter(range.from);
    const auto last = std::max(first, endingAfter(range.to));
    const std::int64_t most = pathStretchesAPixel * std::max(width, 1);
    if (last - first <= most)
        return {{first - (first != path->begin()), last + (last != path->end())}};
    PathPart sample{{}, true};
    for (auto part = first; part != path->end() && part->range.from < range.to;) {
        sample.stretches.push_back(*part);
        part = std::max(part + 1, endingAfter(part->range.to + range.length() / most));
    }
    return sample;
}

} // namespace warpline
