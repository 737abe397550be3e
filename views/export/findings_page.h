// One self-contained page that says why a run is slow: the findings, pictures of their evidence, and the main tables.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

namespace warpline {

/// HTML or PDF, as the name ends. Throws Error, and then leaves no file behind. The page has no scripts and refers to
/// nothing outside itself. Runs queries, and may be called on any thread.
void writeFindingsPage(const std::filesystem::path& path, const Trace& trace, const Scope& scope,
                       const std::stop_token& stop = {});

} // namespace warpline
