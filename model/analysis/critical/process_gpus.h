// The streams of one process, and which of their work a host call waited for.
#pragma once

#include "model/analysis/critical/dependencies.h"
#include "model/analysis/critical/stream_work.h"
#include "model/analysis/critical/thread_holds.h"

#include <deque>

namespace warpline::critical {

class ProcessGpus {
public:
    ProcessGpus(const Index& index, ProcessId process, const DependencyReader& reader, const QueryProgress& progress);
    ProcessGpus(const ProcessGpus&) = delete;
    ProcessGpus& operator=(const ProcessGpus&) = delete;

    const std::deque<StreamWork>& streams() const { return m_streams; }
    const StreamWork* stream(LocationId location) const;

    /// The work that ended the wait of this call. Empty if the call did not wait.
    std::optional<GpuWork> awaitedBy(LocationId thread, const Hold& hold) const;

    /// For a walk that enters a call at `time`, before `awaited` starts: what the GPU was still doing, or did last.
    std::optional<GpuWork> aheadOf(const GpuWork& awaited, const Hold& hold, Nanoseconds time) const;

private:
    /// A place in m_streams. The device decides only between streams of one number.
    std::optional<std::size_t> numbered(std::int64_t device, std::int64_t number) const;
    const StatedDependency* statedBy(LocationId thread, const Hold& hold) const;
    std::optional<GpuWork> copyOf(LocationId thread, const Hold& hold) const;
    std::optional<GpuWork> lastInside(const Hold& hold, const StatedDependency* stated) const;

    const Index& m_index;
    std::deque<StreamWork> m_streams; ///< By location.
    std::vector<StatedDependency> m_hostWaits; ///< By thread, then time.
};

} // namespace warpline::critical
