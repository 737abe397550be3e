// What the tasks that build one index share. Thread-safe.
#pragma once

#include "model/index/build/kept_range.h"
#include "model/index/build/overview_builder.h"
#include "model/index/build/progress.h"
#include "model/trace/definitions.h"

#include <tbb/enumerable_thread_specific.h>

namespace warpline {

struct BuildContext {
    SectionWriter& out;
    SectionWriter& scratch; ///< For what only the later stages of the build read.
    const Definitions& definitions;
    Progress& progress;
    std::span<const std::int64_t> shifts = {}; ///< If any, what to add to the times of each process.
    std::vector<bool> leftOut = std::vector<bool>(definitions.processes.size()); ///< By TracePart::ranks.
    std::optional<KeptRange> range = {}; ///< Unless all times are kept.
    std::vector<std::atomic<bool>> usedFunctions = std::vector<std::atomic<bool>>(definitions.functions.size());
    tbb::enumerable_thread_specific<OverviewBuilder> overviews{};

    Group useFunction(FunctionId function)
    {
        usedFunctions[indexOf(function)].store(true, std::memory_order_relaxed);
        return definitions[function].group;
    }
};

} // namespace warpline
