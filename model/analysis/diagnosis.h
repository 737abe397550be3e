// A diagnosis with detectors of the caller's choice, and the figures and words that all its presentations share.
#pragma once

#include "model/analysis/findings/detector.h"

#include <span>

namespace warpline {

/// What queryDiagnosis() does with its own list.
Diagnosis diagnoseWith(std::span<const Detector> detectors, const Trace& trace, const Scope& scope,
                       const std::stop_token& stop = {});

/// Empty if what was looked at has no such phase.
TimeRange phaseRange(const Diagnosis& diagnosis, Phase phase);

/// "12.0 ms, 34% of the steady state (20% of the run)".
std::string findingCostText(const Definitions& definitions, const Diagnosis& diagnosis, const Finding& finding);

/// "The run takes 1.20 s: start-up 200 ms, steady state 990 ms, wind-down 10.0 ms."
std::string phasesText(const Definitions& definitions, const Diagnosis& diagnosis);

/// What was looked for in this trace, for a diagnosis without findings.
std::string checkedText(const Definitions& definitions);

/// "--from 1.2ms --to 3.4ms --ranks 0,2": a little wider than the evidence, for the sake of round figures.
std::string evidenceOptions(const Definitions& definitions, const Evidence& evidence);

} // namespace warpline
