#include "collector/opencl/queues.h"

#include "collector/core/module_support.h"
#include "collector/core/recorder.h"
#include "collector/journal/cuda_records.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

namespace warpline::opencl {
namespace {

using namespace journal;

struct KnownQueues {
    std::mutex mutex;
    std::map<cl_command_queue, std::shared_ptr<Queue>> byHandle; ///< A new queue replaces the one that had its handle.
    std::map<cl_device_id, std::uint32_t> devices;
    std::uint32_t count = 0;
};

/// Never destroyed, since programs use OpenCL in their own destructors.
KnownQueues& knownQueues()
{
    static auto* known = new KnownQueues;
    return *known;
}

void addQueue(cl_command_queue handle, cl_device_id device, cl_command_queue_properties asked,
              std::vector<cl_queue_properties> list)
{
    std::array<char, 256> name{};
    next.clGetDeviceInfo(device, CL_DEVICE_NAME, name.size() - 1, name.data(), nullptr);
    KnownQueues& known = knownQueues();
    const std::scoped_lock lock(known.mutex);
    const auto [entry, added] = known.devices.try_emplace(device, firstOpenClId + known.devices.size());
    if (added) {
        collector::appendDefinition(
            GpuName{headOf<GpuName>(GpuObject::Device), entry->second, collector::defineText(name.data())});
    }
    const std::uint32_t number = firstOpenClId + known.count++;
    collector::appendDefinition(GpuContext{headOf<GpuContext>(number), entry->second, noCudaId});
    known.byHandle[handle]
        = std::make_shared<Queue>(Queue{number, entry->second, !(asked & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
                                        !(asked & CL_QUEUE_PROFILING_ENABLE), std::move(list)});
}

cl_command_queue untimed(cl_command_queue handle)
{
    if (handle) {
        const std::scoped_lock lock(knownQueues().mutex);
        knownQueues().byHandle.erase(handle);
        collector::note(NoteKind::Unavailable, "The work of an OpenCL queue was not recorded: it refuses profiling.");
    }
    return handle;
}

bool hidesProfiling(cl_command_queue handle)
{
    const std::shared_ptr<Queue> queue = findQueue(handle);
    return queue && queue->timedForUs;
}

} // namespace

std::shared_ptr<Queue> findQueue(cl_command_queue handle)
{
    KnownQueues& known = knownQueues();
    const std::scoped_lock lock(known.mutex);
    const auto found = known.byHandle.find(handle);
    return found == known.byHandle.end() ? nullptr : found->second;
}

cl_command_queue createCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties asked,
                                    cl_int* error)
{
    cl_command_queue handle = next.clCreateCommandQueue(context, device, asked | CL_QUEUE_PROFILING_ENABLE, error);
    if (!handle)
        return untimed(next.clCreateCommandQueue(context, device, asked, error));
    collector::quietly([&] { addQueue(handle, device, asked, {}); });
    return handle;
}

cl_command_queue createCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                  const cl_queue_properties* asked, cl_int* error)
{
    cl_command_queue handle = nullptr;
    collector::quietly([&] {
        std::vector<cl_queue_properties> given;
        std::vector<cl_queue_properties> timed{CL_QUEUE_PROPERTIES, 0};
        for (const cl_queue_properties* pair = asked; pair && *pair; pair += 2) {
            given.insert(given.end(), pair, pair + 2);
            if (*pair == CL_QUEUE_PROPERTIES)
                timed[1] = pair[1];
            else
                timed.insert(timed.end(), pair, pair + 2);
        }
        given.resize(given.size() + (asked != nullptr));
        const cl_command_queue_properties flags = std::exchange(timed[1], timed[1] | CL_QUEUE_PROFILING_ENABLE);
        timed.push_back(0);
        handle = next.clCreateCommandQueueWithProperties(context, device, timed.data(), error);
        if (handle)
            addQueue(handle, device, flags, std::move(given));
    });
    return handle ? handle : untimed(next.clCreateCommandQueueWithProperties(context, device, asked, error));
}

cl_int getCommandQueueInfo(cl_command_queue handle, cl_command_queue_info what, std::size_t room, void* value,
                           std::size_t* bytes)
{
    if (const auto queue = what == CL_QUEUE_PROPERTIES_ARRAY ? findQueue(handle) : nullptr) {
        const std::size_t size = queue->askedFor.size() * sizeof(cl_queue_properties);
        if (value && room < size)
            return CL_INVALID_VALUE;
        if (value)
            std::ranges::copy(queue->askedFor, static_cast<cl_queue_properties*>(value));
        if (bytes)
            *bytes = size;
        return CL_SUCCESS;
    }
    const cl_int result = next.clGetCommandQueueInfo(handle, what, room, value, bytes);
    if (result == CL_SUCCESS && what == CL_QUEUE_PROPERTIES && value && hidesProfiling(handle))
        *static_cast<cl_command_queue_properties*>(value) &= ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
    return result;
}

cl_int getEventProfilingInfo(cl_event event, cl_profiling_info what, std::size_t room, void* value, std::size_t* bytes)
{
    cl_command_queue handle = nullptr;
    next.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &handle, nullptr);
    return hidesProfiling(handle) ? CL_PROFILING_INFO_NOT_AVAILABLE
                                  : next.clGetEventProfilingInfo(event, what, room, value, bytes);
}

} // namespace warpline::opencl
