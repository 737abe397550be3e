// The kernels and copies that are under way. They are written once they have ended, on our clock.
#pragma once

#include "collector/journal/cuda_records.h"
#include "collector/opencl/queues.h"

#include <variant>

namespace warpline::opencl {

/// Without its span.
using Work = std::variant<journal::GpuKernel, journal::GpuCopy, journal::GpuMemset>;

struct Command {
    Work work;
    cl_event event; ///< We hold a reference.
    std::shared_ptr<Queue> queue;
    std::uint32_t correlation;
    std::uint64_t callStart;
    std::uint64_t callEnd;
};

void addCommand(Command command);

/// Writes those that have ended, oldest first, until it has passed `mostUnfinished` that have not. It never waits.
void collectCommands(std::size_t mostUnfinished);

} // namespace warpline::opencl
