// Writes a trace, or a part of it, in another format. docs/converting.md says what is kept.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

namespace warpline {

/// Throws Error if writing `output` would replace a file of the trace at `source`, or anything but an earlier result.
void checkTraceOutput(const std::filesystem::path& source, const std::filesystem::path& output);

/// The output is complete or absent. Counts in a QueryProgress. Returns a sentence for each thing that the result does
/// not hold. Throws Error and Cancelled.
std::vector<std::string> convertTrace(const Trace& trace, const Scope& scope, const std::filesystem::path& output,
                                      const std::stop_token& stop = {});

} // namespace warpline
