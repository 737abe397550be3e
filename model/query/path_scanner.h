// Replays the calls of a lane with their paths. For the queries' own use.
#pragma once

#include "model/query/call_scanner.h"
#include "model/query/call_tree.h"
#include "model/query/first_stretches.h"
#include "model/query/operation_reader.h"

namespace warpline {

/// The path of the call that a scan is at.
struct ScannedPath {
    CallPath steps;
    std::size_t unchanged = 0; ///< How many of the first steps the last visit saw too.

    void shortenTo(std::size_t size)
    {
        steps.resize(size);
        unchanged = std::min(unchanged, size);
    }
};

/// Finds what launched the outermost calls of one stream. It is quickest when asked in order of time.
class LaunchPaths {
public:
    LaunchPaths(const Index& index, LocationId stream);

    /// Turns `path`, which is empty or as this left it, into that of the call's launch; empty if that is unknown.
    /// False if the call is only a mark.
    bool moveTo(const Call& call, ScannedPath& path);

private:
    std::optional<std::uint64_t> operationOf(const Call& call);

    const Index& m_index;
    OperationReader m_operations;
    std::uint64_t m_nextOperation = 0;
    LocationId m_hostLocation = LocationId::None;
    std::optional<Lane> m_host;
    std::vector<std::uint64_t> m_records; ///< Those that enter the steps of the path.
    std::vector<std::uint64_t> m_fresh;
};

class PathScanner {
public:
    PathScanner(const Trace& trace, const Scope& scope, PathKind kind, const std::stop_token& stop);

    const std::vector<LaneId>& lanes() const { return m_lanes; }

    /// Calls visit(path, call, figures) as each kept call ends. Any number of threads may scan at once.
    template <class Visit>
    void scan(LaneId lane, Visit&& visit) const
    {
        const Index& index = m_trace.index();
        const TimeRange range = m_scope.range;
        std::optional<LaunchPaths> launches;
        if (m_kind == PathKind::Launch && m_trace.definitions()[lane.location].kind == LocationKind::Stream)
            launches.emplace(index, lane.location);
        FirstStretches firstStretches(index, lane, range);
        ScannedPath path;
        std::vector<Nanoseconds> inCallees{Nanoseconds{0}};
        bool isMark = false;
        const auto enter = [&](const Call& call) {
            if (launches && call.depth == 0)
                isMark = !launches->moveTo(call, path);
            path.steps.push_back({m_steps[indexOf(call.function)], launches.has_value()});
            inCallees.emplace_back(0);
        };
        const auto leave = [&](const Call& call) {
            const Nanoseconds inside = std::min(call.end, range.to) - std::max(call.start, range.from);
            if (!isMark && m_kept[indexOf(call.function)] && m_scope.filter.duration.contains(call.duration())) {
                visit(std::as_const(path), call,
                      PathFigures{.kept = true,
                                  .calls = firstStretches.has(call),
                                  .inclusive = inside,
                                  .exclusive = inside - inCallees.back(),
                                  .longest = call.id,
                                  .longestDuration = call.duration()});
                path.unchanged = path.steps.size();
            }
            path.shortenTo(path.steps.size() - 1);
            inCallees.pop_back();
            inCallees.back() += inside;
        };
        m_progress.advance(0);
        scanCalls(index, lane, range, m_progress, enter, leave);
    }

private:
    const Trace& m_trace;
    const Scope& m_scope;
    PathKind m_kind;
    std::vector<LaneId> m_lanes;
    QueryProgress m_progress;
    std::vector<bool> m_kept;
    std::vector<FunctionId> m_steps; ///< The function that stands for each in a path.
};

} // namespace warpline
