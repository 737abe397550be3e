// Plays a cut of an index back as events, a lane at a time. Both writers use it.
#pragma once

#include "model/export/convert/gather.h"
#include "model/query/query_progress.h"

#include <filesystem>

namespace warpline::convert {

class Replay {
public:
    /// Sorts what happens inside calls in the file `scratch`, which has no name once it is open.
    Replay(const Cut& cut, const std::filesystem::path& scratch, const std::stop_token& stop);

    const Cut& cut() const { return m_cut; }
    const Usage& usage() const { return m_usage; }

    /// Once for each of Cut::lanes, on any number of threads. Memory follows the depth of calls. Throws Cancelled.
    void play(LaneId lane, LaneSink& sink);

private:
    const Cut& m_cut;
    const QueryProgress m_progress;
    Spool m_spool;
    Usage m_usage;
};

/// The source's problems that say what its recorder missed. The others were repaired, or are found again.
std::vector<Problem> recordingProblems(const Definitions& definitions);

/// Those that touch the cut, clipped to it.
std::vector<Marker> markersIn(const Cut& cut);

} // namespace warpline::convert
