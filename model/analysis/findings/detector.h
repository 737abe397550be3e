// The family of detectors. Each is a file in this folder and a line in model/analysis/findings.cpp.
#pragma once

#include "model/analysis/findings.h"

namespace warpline {

/// A detector looks at one phase at a time, which `scope` is narrowed to. It returns what it sees, and leaves the
/// phase, the caveats about the trace's problems and the dropping of cheap findings to its caller. Two findings never
/// charge the same time: the one that names the cause takes it from the one that names the symptom.
using Detector = std::vector<Finding> (*)(const Trace& trace, const Scope& scope, const std::stop_token& stop);

} // namespace warpline
