// The program's command queues. Each is made to time its commands, and the program is not told so.
#pragma once

#include "collector/opencl/dispatch.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace warpline::opencl {

struct Queue {
    std::uint32_t number; ///< From journal::firstOpenClId, like `device`.
    std::uint32_t device;
    bool inOrder;
    bool timedForUs; ///< The program did not ask for profiling.
    std::vector<cl_queue_properties> askedFor; ///< Empty if it gave no list.

    // These belong to whoever collects the finished commands.
    std::optional<std::int64_t> toOurClock{};
    std::int64_t lastEnd = 0; ///< On the device's clock.
    std::uint64_t busyUntil = 0; ///< The same on ours.
};

/// Null for a queue that is not timed.
std::shared_ptr<Queue> findQueue(cl_command_queue handle);

// These stand in for the calls of the same names.
cl_command_queue createCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties asked,
                                    cl_int* error);
cl_command_queue createCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                  const cl_queue_properties* asked, cl_int* error);
cl_int getCommandQueueInfo(cl_command_queue handle, cl_command_queue_info what, std::size_t room, void* value,
                           std::size_t* bytes);
cl_int getEventProfilingInfo(cl_event event, cl_profiling_info what, std::size_t room, void* value, std::size_t* bytes);

} // namespace warpline::opencl
