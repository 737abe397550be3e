// Calls of the CUDA runtime and driver, with what they launch and what they wait for.
#pragma once

#include "model/import/nsys/table_reader.h"

namespace warpline::nsys {

/// What CUPTI says about a call that waits or records an event. All ones stand for "none".
struct Dependency {
    GlobalId process;
    std::uint32_t correlation, device, stream, event, record;

    auto key() const { return std::pair(process, correlation); }
};

/// Sorted by key.
std::vector<Dependency> readDependencies(const ExportFile& file, Database& database);

void readCudaCalls(TableReader& reader, std::span<const Dependency> dependencies);

} // namespace warpline::nsys
