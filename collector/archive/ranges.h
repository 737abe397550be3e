// NVTX ranges. One that nests with its thread's calls is written among them; the others get a row of their own.
#pragma once

#include "collector/archive/event_stream.h"

#include <unordered_set>

namespace warpline::archive {

/// Of one process.
class FreeRanges {
public:
    explicit FreeRanges(const RecordedProcess& process);

    bool empty() const { return m_ranges.empty(); }
    bool contains(std::uint64_t range) const { return m_numbers.contains(range); }

    /// Overlapping ranges go to further lanes of `location`.
    void write(Otf2Writer& writer, OTF2_LocationRef location, Interval& span) const;

private:
    struct Range {
        Interval time;
        journal::RegionId region{};
        std::vector<RecordView> values;
    };

    void findUnnested(const RecordedThread& thread);
    void gather(const RecordedThread& thread, std::map<std::uint64_t, Range>& ranges) const;

    const RecordedProcess& m_process;
    std::unordered_set<std::uint64_t> m_numbers;
    std::vector<Range> m_ranges; ///< By start.
};

} // namespace warpline::archive
