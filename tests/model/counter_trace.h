// Writes counter samples into a small trace.
#pragma once

#include "tests/support/small_trace.h"

namespace warpline::test {

inline void writeSample(SmallTrace& run, OTF2_LocationRef location, const std::string& name, bool accumulated,
                        OTF2_TimeStamp time, std::uint64_t amount)
{
    const OTF2_MetricRef metric = run.writer().counter(
        name, accumulated ? "#" : "bytes", accumulated ? OTF2_METRIC_ACCUMULATED_START : OTF2_METRIC_ABSOLUTE_NEXT);
    const OTF2_Type type = OTF2_TYPE_UINT64;
    const OTF2_MetricValue value{.unsigned_int = amount};
    OTF2_EvtWriter_Metric(run.events(location), nullptr, time, metric, 1, &type, &value);
}

} // namespace warpline::test
