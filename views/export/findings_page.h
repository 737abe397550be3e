// One self-contained page that says why a run is slow: the findings, pictures of their evidence, and the main tables.
#pragma once

#include "model/query/scope.h"
#include "model/query/trace.h"

#include <QString>

namespace warpline {

/// It has no scripts and refers to nothing outside itself. Runs queries, and may be called on any thread.
QString findingsPageHtml(const Trace& trace, const Scope& scope, const std::stop_token& stop = {});

/// HTML or PDF, as the name ends. Throws Error, and then leaves no file behind.
void writeFindingsPage(const std::filesystem::path& path, const Trace& trace, const Scope& scope,
                       const std::stop_token& stop = {});

} // namespace warpline
