// The dependencies between host and GPU that a trace states outright, as the facts of fact_names.h.
#pragma once

#include "model/index/index.h"
#include "model/query/query_progress.h"

namespace warpline::critical {

enum class DependencyKind : std::uint8_t { Record, StreamForEvent, HostForEvent, HostForStream, HostForDevice };

/// Numbers that the trace does not give are negative.
struct StatedDependency {
    DependencyKind kind{};
    LocationId thread = LocationId::None; ///< None for a mark whose call is unknown.
    Nanoseconds time{}; ///< The start of the host's call.
    std::int64_t device = -1;
    std::int64_t stream = -1;
    std::int64_t event = -1;
    std::int64_t eventRecord = -1;
    std::int64_t awaitedStream = -1;
    std::int64_t awaitedCorrelation = -1;

    /// Of a wait for an event, once its recording is found. `awaitedStream` is then set too.
    std::optional<Nanoseconds> recorded;
    std::int64_t awaitedDevice = -1;
};

class DependencyReader {
public:
    explicit DependencyReader(const Index& index);

    /// By time. A scan of the names of the process's facts.
    std::vector<StatedDependency> read(ProcessId process, const QueryProgress& progress) const;

private:
    std::optional<StatedDependency> readAround(LocationId location, const TableReader<FactRow>& rows,
                                               std::uint64_t row) const;
    void dateByCorrelation(ProcessId process, std::vector<StatedDependency>& all, const QueryProgress& progress) const;

    const Index& m_index;
    std::vector<bool> m_namesDependency; ///< By string.
    std::vector<bool> m_namesCorrelation;
    bool m_any = false;
};

} // namespace warpline::critical
