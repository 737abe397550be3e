// The one list of detectors.
#include "model/analysis/findings.h"

#include "model/analysis/diagnosis.h"
#include "model/query/forwarding.h"

namespace warpline {

// Each is defined in a file of model/analysis/findings.
std::vector<Finding> findLateRanks(const Trace& trace, const Scope& scope, const std::stop_token& stop);
std::vector<Finding> findGpuFaults(const Trace& trace, const Scope& scope, const std::stop_token& stop);

Diagnosis queryDiagnosis(const Trace& trace, const Scope& scope, const std::stop_token& stop)
{
    if (trace.isRemote())
        return askServer(queryDiagnosis, trace, scope, stop);
    static const std::vector<Detector> detectors{findLateRanks, findGpuFaults};
    return diagnoseWith(detectors, trace, scope, stop);
}

} // namespace warpline
