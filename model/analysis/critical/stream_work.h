// The kernels, copies and memsets of one stream, found by start, end or launch. 8 bytes for each.
#pragma once

#include "model/query/operation_reader.h"
#include "model/query/query_progress.h"

namespace warpline::critical {

class StreamWork;

struct GpuWork {
    const StreamWork* stream = nullptr;
    std::size_t number = 0; ///< In the order of starts.
    TimeRange range;
};

/// The one that ends later, or else the first.
inline std::optional<GpuWork> laterOf(const std::optional<GpuWork>& a, const std::optional<GpuWork>& b)
{
    return b && (!a || b->range.to > a->range.to) ? b : a;
}

class StreamWork {
public:
    StreamWork(const Index& index, LocationId location, const QueryProgress& progress);

    LocationId location() const { return m_reader.location; }
    std::size_t size() const { return m_rows.size(); }
    bool knowsLaunches() const { return m_reader.links.size() > 0; }

    GpuWork at(std::size_t number) const;
    CallId call(std::size_t number) const;
    bool isCopy(std::size_t number) const;
    std::optional<CallId> launch(std::size_t number) const;

    /// The start of the launch call, or of the work itself where that call is unknown.
    Nanoseconds launchTime(std::size_t number) const;

    std::optional<GpuWork> ofRow(std::uint64_t row) const;
    std::optional<GpuWork> ofCall(CallId id, Nanoseconds start) const;

    /// These count work from the first.
    std::size_t startedBefore(Nanoseconds time) const;
    std::size_t launchedBefore(Nanoseconds time) const;

    /// Of the first `count`, the one that ends last; and the one that does so no later than `limit`.
    std::optional<GpuWork> lastOf(std::size_t count) const;
    std::optional<GpuWork> lastOf(std::size_t count, Nanoseconds limit) const;

    /// Work launched after `time` also waits for `awaited`. Times must not fall.
    void addAwaited(Nanoseconds time, const GpuWork& awaited);

    /// The last to end of what the stream was told to wait for before `time`.
    std::optional<GpuWork> awaitedBefore(Nanoseconds time) const;

    /// What an event recorded at `time` follows.
    std::optional<GpuWork> frontAt(Nanoseconds time) const
    {
        return laterOf(lastOf(launchedBefore(time)), awaitedBefore(time));
    }

private:
    std::uint64_t field(std::uint64_t OperationRow::*name, std::size_t number) const
    {
        return m_reader.rows.column(name)[m_rows[number]];
    }

    OperationReader m_reader;
    std::vector<std::uint32_t> m_rows; ///< Without marks and annotations.
    std::vector<std::uint32_t> m_lastToEnd; ///< Among those up to each, since work on a stream can overlap.
    std::vector<std::pair<Nanoseconds, GpuWork>> m_awaited; ///< Times and ends both rise.
};

} // namespace warpline::critical
