// Gives one process its locations, and writes them.
#pragma once

#include "collector/archive/thread_conversion.h"

namespace warpline::archive {

struct ProcessOutcome {
    RecordingSummary summary;
    Interval span{UINT64_MAX, 0};
    const RecordedRegion* lastCall = nullptr; ///< Of the main thread, unless another one ended in MPI.
};

class ProcessConversion {
public:
    /// Adds the threads that only late calls tell of.
    ProcessConversion(RecordedProcess& process, std::size_t number);

    /// Returns the locations that it added.
    std::vector<OTF2_LocationRef> defineThreads(Otf2Writer& writer);

    /// `firstThread` is where those locations start in the list of all threads. Returns their number.
    std::size_t defineRest(Otf2Writer& writer, std::size_t firstThread);

    ProcessOutcome write(Otf2Writer& writer, const SharedDefinitions& shared, const std::stop_token& stop) const;

private:
    void assignLateCalls();
    void findTeamEnds();
    OTF2_RegionRef outermostRegion(const RecordedThread& thread, Otf2Writer& writer) const;

    RecordedProcess& m_process;
    std::size_t m_number;
    GpuConversion m_gpu;
    FreeRanges m_freeRanges;
    TeamEnds m_teamEnds;
    std::vector<std::vector<LateCall>> m_lateCalls; ///< By thread.
    std::vector<std::size_t> m_rows; ///< The threads that have a location.
    std::unordered_set<std::uint32_t> m_creations;
    OTF2_CommRef m_contingent = OTF2_UNDEFINED_COMM;
    OTF2_LocationRef m_rangeLocation = OTF2_UNDEFINED_LOCATION;
};

} // namespace warpline::archive
