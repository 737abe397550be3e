// The kernels, copies and memsets of a GPU in order of start, without holding them in memory. For the analyses' own
// use.
#pragma once

#include "model/query/operation_reader.h"
#include "model/query/query_progress.h"

#include <span>

namespace warpline {

struct WorkingDevice {
    ProcessId rank{};
    std::int64_t number = 0;
    /// Its streams, and the threads that recorded copies if the rank has no other device.
    std::vector<LocationId> locations;
};

/// The devices of the filter's ranks that work at any time in the trace. By rank, then number.
std::vector<WorkingDevice> workingDevices(const Trace& trace, const Filter& filter);

/// What the WorkSequences of these devices add to a progress, at most.
std::uint64_t workRowsOf(const Index& index, const std::vector<WorkingDevice>& devices, TimeRange range);

enum class WorkRole : std::uint8_t {
    Plain,
    Communication, ///< If it is a kernel.
    UnifiedMemory, ///< A migration, or a mark of page faults. It belongs to no stream.
};

/// For each function.
std::vector<WorkRole> workRoles(const Definitions& definitions);

inline TimeRange rangeOf(const Operation& operation)
{
    return {operation.start, operation.start + operation.duration};
}

/// Never of negative length.
inline TimeRange sharedPart(TimeRange range, TimeRange window)
{
    const Nanoseconds from = std::max(range.from, window.from);
    return {from, std::max(from, std::min(range.to, window.to))};
}

/// Merges the operations of some locations, marks included. Of each it gives at least all that overlap `range` and
/// the work on either side, so that every gap in the range has both its ends.
class WorkSequence {
public:
    WorkSequence(const Index& index, std::span<const LocationId> locations, TimeRange range,
                 const QueryProgress& progress);

    /// Null at the end. Valid until the next call.
    const Operation* next();

private:
    struct Source {
        OperationReader reader;
        std::uint64_t row, last;
        std::vector<Operation> ready; ///< In reverse.
    };

    void refill(Source& source) const;

    const QueryProgress& m_progress;
    std::vector<Source> m_sources;
    std::vector<std::pair<Nanoseconds, std::size_t>> m_heap; ///< The next start of each source.
    Operation m_current;
};

/// The length of the union of ranges that come in order of start.
struct RangeUnion {
    void add(TimeRange range)
    {
        length += std::max(range.to, end) - std::max(range.from, end);
        end = std::max(end, range.to);
    }

    Nanoseconds length{};
    Nanoseconds end{};
};

} // namespace warpline
