#include "model/query/trace_files.h"

#include "model/import/importer.h"
#include "model/trace/errors.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpline {
namespace {

/// None if the trace has gone: an open one can still be exported from its index.
Paths filesOnDisk(const std::filesystem::path& trace)
try {
    return findTrace(trace).files();
} catch (const Error&) {
    return {};
}

} // namespace

void refuseToOverwriteTrace(const std::filesystem::path& trace, const std::filesystem::path& output)
{
    std::error_code absent;
    const auto isOutput = [&](const auto& file) { return std::filesystem::equivalent(file, output, absent); };
    if (std::filesystem::exists(output, absent) && std::ranges::any_of(filesOnDisk(trace), isOutput))
        throw Error(fmt::format("Cannot write {}: it is part of the trace. Choose another name.", output.string()));
}

} // namespace warpline
