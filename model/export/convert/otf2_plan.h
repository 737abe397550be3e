// The definitions of a converted OTF2 archive, and the reference that each id of the source has in it.
#pragma once

#include "model/export/convert/writers.h"
#include "model/export/otf2_writer.h"

namespace warpline::convert {

struct Otf2Plan {
    /// Defines all but the attributes, whose names turn up while events are written.
    Otf2Plan(const Replay& replay, Otf2Writer& writer, Losses& losses);

    struct PlannedLane {
        LaneId id;
        OTF2_LocationRef location;
    };

    struct PlannedCommunicator {
        OTF2_CommRef reference = OTF2_UNDEFINED_COMM;
        std::vector<std::uint64_t> ranks; ///< Ascending. None for a communicator of each process alone.

        std::uint32_t rankOf(ProcessId process) const;
    };

    struct PlannedCounter {
        OTF2_MetricRef reference = OTF2_UNDEFINED_METRIC;
        OTF2_Type type = OTF2_TYPE_UINT64;
        bool scaled = false; ///< OTF2 cannot state its scale, so the values are multiplied out.
    };

    std::vector<PlannedLane> lanes;
    std::vector<OTF2_LocationRef> placeholders; ///< Empty threads, for ranks that have none.
    std::vector<OTF2_RegionRef> regions; ///< By FunctionId.
    std::map<CommunicatorId, PlannedCommunicator> communicators;
    std::map<CounterId, PlannedCounter> counters;
    std::map<StringId, OTF2_IoHandleRef> files;
    std::map<StringId, OTF2_RmaWinRef> windows; ///< Over all ranks.
    std::map<ProcessId, OTF2_RmaWinRef> copyWindows; ///< Rank 0 is a thread, and the streams follow.
};

} // namespace warpline::convert
