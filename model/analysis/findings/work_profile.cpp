#include "model/analysis/findings/work_profile.h"

#include "model/analysis/device_work.h"
#include "model/query/totals_cursor.h"
#include "model/trace/communication_kernels.h"

namespace warpline::lateness {

WorkProfile workProfile(const Trace& trace, const std::vector<LocationId>& locations, TimeRange range)
{
    const Definitions& definitions = trace.definitions();
    WorkProfile profile;
    for (const LaneId id : lanesOf(definitions, locations)) {
        const Lane lane(trace.index(), id);
        const bool stream = definitions[id.location].kind == LocationKind::Stream;
        if (lane.size() == 0 || (!stream && id.number > 0))
            continue;
        double outside = recordedTime(lane, range);
        visitTimesIn(trace.index(), lane, range, [&](FunctionId called, Nanoseconds, Nanoseconds own) {
            const auto time = static_cast<double>(own.count());
            outside -= time;
            const Function& function = definitions[called];
            const auto isWork = [&] {
                if (stream)
                    return function.group == Group::Copy
                        || (function.group == Group::Kernel && !isCommunicationKernel(function.rawName));
                return function.group != Group::Mpi || function.rawName.find("_File_") != std::string::npos;
            };
            if (time > 0 && isWork())
                profile[called] += time;
        });
        if (!stream && outside > 0)
            profile[FunctionId::None] += outside;
    }
    return profile;
}

double recordedTime(const Lane& lane, TimeRange range)
{
    const TimeRange recorded{Nanoseconds(lane.times[0]), Nanoseconds(lane.times[lane.size() - 1])};
    return static_cast<double>(sharedPart(recorded, range).length().count());
}

} // namespace warpline::lateness
