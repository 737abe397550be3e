// What a timeline lays over its rows: waiting and the critical path. The answers follow the pixels.
#pragma once

#include "model/analysis/critical_path.h"

namespace warpline {

/// For each location, whether it ever waits. The first call for a trace scans it.
std::vector<bool> queryWaiters(const Trace& trace, const std::stop_token& stop = {});

/// A row, or all rows on one line of pixels.
struct WaiterBand {
    std::vector<LocationId> waiters;
    int height = 0; ///< Zero if it wants no shares.
};

struct WaitBandsQuery {
    TimeRange range;
    std::vector<Nanoseconds> edges; ///< Of slices. Strictly ascending.
    std::vector<WaiterBand> bands;
    int mostSingleWaits = 0;
    Nanoseconds shortestSingleWait{};
};

/// One of its lists is empty.
struct BandWaiting {
    std::vector<std::pair<LaneId, TimeRange>> waits; ///< If it has one waiter, whose waits are few enough.
    std::vector<std::uint16_t> shares; ///< For each slice, the mean share of its time that they wait, times the height.
};

/// Beyond some thousand waiters in all, an even sample of each band's stands for them.
std::vector<BandWaiting> queryWaitBands(const Trace& trace, const WaitBandsQuery& query,
                                        const std::stop_token& stop = {});

struct PathPart {
    CriticalPath stretches; ///< Unless sampled, all that overlap the range, and one more on either side.
    bool sampled = false;
};

/// Of the whole trace's path. Beyond four stretches a pixel, it has about that many.
PathPart queryPathPart(const Trace& trace, TimeRange range, int width, const std::stop_token& stop = {});

} // namespace warpline
