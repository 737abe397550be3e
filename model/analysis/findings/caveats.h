// What a trace's problems mean for the figures of a diagnosis.
#pragma once

#include "model/analysis/findings.h"

namespace warpline {

/// A sentence for each thing that the trace cannot tell, or that the filter hides.
std::vector<std::string> diagnosisCaveats(const Trace& trace, const Filter& filter);

/// The sentences that bear on this finding, as one text. Empty if none does.
std::string findingCaveat(const Trace& trace, TimeRange phase, const Finding& finding);

} // namespace warpline
