#include "model/analysis/critical_path.h"

#include "model/analysis/critical/walk.h"
#include "model/index/lane.h"
#include "model/query/call_filter.h"
#include "model/query/forwarding.h"
#include "model/query/kept_result.h"
#include "model/query/query_progress.h"

#include <algorithm>
#include <map>

namespace warpline {
namespace {

class PathTally {
public:
    PathTally(const Trace& trace, const Filter& filter)
        : m_trace(trace)
        , m_filter(trace.definitions(), filter)
        , m_sums(trace.definitions().functions.size())
    {
    }

    void add(const PathStretch& stretch, const QueryProgress& progress)
    {
        const LaneId id = stretch.lane;
        const Lane& lane = m_lanes.try_emplace({id.location, id.number}, m_trace.index(), id).first->second;
        const auto rows = rowsIn(lane.times, stretch.range);
        std::uint64_t next = rows.first;
        std::uint32_t top = next > 0 ? topOf(lane.codes[next - 1]) : 0;
        Nanoseconds since = stretch.range.from;
        const auto reach = [&](std::uint64_t time, std::uint64_t code) {
            if (top != 0 && Nanoseconds(time) > since)
                addPiece(lane, {id, next}, lane.functions[top].id, Nanoseconds(time) - since);
            since = Nanoseconds(time);
            top = topOf(code);
            ++next;
        };
        while (next < rows.second) {
            progress.advance(0);
            lane.scan(next, std::min<std::uint64_t>(next + pageSize, rows.second), reach);
        }
        reach(storedTime(stretch.range.to), 0);
    }

    std::vector<PathShare> shares() const
    {
        std::vector<PathShare> shares;
        for (std::size_t i = 0; i < m_sums.size(); ++i) {
            const Sum& sum = m_sums[i];
            if (sum.total == Nanoseconds{} || m_trace.definitions().functions[i].group == Group::Idle)
                continue;
            const LaneId lane = sum.afterLongest.lane;
            const std::uint64_t enter = Lane(m_trace.index(), lane).opening(sum.afterLongest.record).value();
            shares.push_back({static_cast<FunctionId>(i), sum.total, {lane, enter}});
        }
        std::ranges::stable_sort(shares, std::greater{}, &PathShare::onPath);
        return shares;
    }

private:
    struct Sum {
        Nanoseconds total{};
        Nanoseconds longest{};
        CallId afterLongest; ///< The record after that piece. Finding its call costs too much to do for each.
    };

    void addPiece(const Lane& lane, CallId after, FunctionId function, Nanoseconds length)
    {
        if (!m_filter.keeps(function))
            return;
        if (m_filter.duration().isSet()) {
            const std::uint64_t enter = lane.opening(after.record).value();
            if (!m_filter.duration().contains(Nanoseconds(lane.times[lane.closing(enter)] - lane.times[enter])))
                return;
        }
        Sum& sum = m_sums[indexOf(function)];
        sum.total += length;
        if (length > sum.longest) {
            sum.longest = length;
            sum.afterLongest = after;
        }
    }

    const Trace& m_trace;
    CallFilter m_filter;
    std::vector<Sum> m_sums; ///< By function.
    std::map<std::pair<LocationId, std::uint32_t>, Lane> m_lanes;
};

} // namespace

std::shared_ptr<const CriticalPath> queryCriticalPath(const Trace& trace, TimeRange range, const std::stop_token& stop)
{
    const auto walk = [&] { return critical::walkBack(trace, range, stop); };
    if (const TimeRange whole = trace.definitions().wholeRange();
        range.from <= whole.from && range.to >= std::min(whole.to, trace.definitions().duration))
        return keptResult<CriticalPath>(trace, stop, walk);
    return std::make_shared<const CriticalPath>(walk());
}

std::vector<PathShare> queryCriticalPathShares(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryCriticalPathShares, trace, scope, stop);
    PathTally tally(trace, scope.filter);
    const auto path = queryCriticalPath(trace, scope.range, stop);
    const QueryProgress progress(stop, path->size());
    for (const PathStretch& stretch : *path) {
        progress.advance();
        if (scope.filter.hasRank(trace.definitions()[stretch.lane.location].process))
            tally.add(stretch, progress);
    }
    return tally.shares();
}

} // namespace warpline
