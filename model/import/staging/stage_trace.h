// Reads a trace whose importer uses a stage.
#pragma once

#include "model/import/importer.h"
#include "model/query/trace.h"

namespace warpline {

/// `scratch` is a folder to be made, which must outlive the result.
std::unique_ptr<Source> stageTrace(const FoundTrace& found, const std::filesystem::path& scratch,
                                   const OpenOptions& options);

} // namespace warpline
