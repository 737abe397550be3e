// The layer that OPENCL_LAYERS leads to: which calls are recorded, and how. They are written as CUDA's are, so that
// the same correlations tie them to their work.
#include "collector/core/module_support.h"
#include "collector/opencl/work.h"

#include <unistd.h>

namespace warpline::opencl {
namespace {

using namespace journal;

/// How many unfinished commands a call looks past for ones that have ended.
constexpr std::size_t afterEnqueue = 1;
constexpr std::size_t afterWait = 64;

class ApiCall {
public:
    explicit ApiCall(RegionId region)
        : m_record{headOf<CudaCall>(region), collector::now(), 0, static_cast<std::uint32_t>(gettid()), 0, 0, 1}
    {
        static std::atomic<std::uint32_t> calls;
        m_record.correlation = firstOpenClId | ++calls;
        collector::observe({m_record.start, m_record.correlation});
    }

    /// So that a killed process shows where it hung.
    void mayBlock() const
    {
        if (isOn(m_record.start))
            collector::appendLate(
                CudaWait{headOf<CudaWait>(m_record.head.id), m_record.start, m_record.tid, correlation()});
    }

    template <class Result>
    void end(Result result)
    {
        m_record.end = collector::now();
        if constexpr (std::is_same_v<Result, cl_int>)
            m_record.result = -result; // OpenCL's errors are negative.
        if (isOn(m_record.end))
            collector::appendLate(m_record);
        collector::observe({m_record.end});
    }

    std::uint32_t correlation() const { return m_record.correlation; }

    Command commandOf(const Work& work, cl_event event, std::shared_ptr<Queue> queue) const
    {
        return {work, event, std::move(queue), correlation(), m_record.start, m_record.end};
    }

private:
    bool isOn(std::uint64_t until) const
    {
        return m_record.head.id != 0 && collector::recordsBetween(m_record.start, until);
    }

    CudaCall m_record;
};

template <auto Member>
RegionId regionOfCall;

template <auto Member, bool Waits, class Result, class... Arguments>
Result recordCall(Result (*function)(Arguments...), Arguments... arguments)
{
    ApiCall call(regionOfCall<Member>);
    if (Waits)
        call.mayBlock();
    const Result result = function(arguments...);
    call.end(result);
    if (Waits)
        collectCommands(afterWait);
    return result;
}

cl_int finishQueue(cl_command_queue handle)
{
    ApiCall call(regionOfCall<&cl_icd_dispatch::clFinish>);
    call.mayBlock();
    const cl_int result = next.clFinish(handle);
    call.end(result);
    if (const std::shared_ptr<Queue> queue = findQueue(handle); queue && !collector::isOver(collector::now())) {
        collector::appendLate(CudaDependency{headOf<CudaDependency>(Dependency::HostOnStream), call.correlation(),
                                             queue->number, queue->number, noCudaId, UINT64_MAX});
    }
    collectCommands(afterWait);
    return result;
}

/// Of an enqueueing call's arguments, only the place for its event has that type.
template <class Argument>
Argument withOurEvent(Argument given, cl_event* ours, cl_event*& theirs)
{
    if constexpr (std::is_same_v<Argument, cl_event*>) {
        theirs = given;
        return ours;
    } else {
        return given;
    }
}

template <auto Member, const auto& Describe, class... Arguments>
cl_int enqueue(cl_command_queue handle, Arguments... arguments)
{
    std::shared_ptr<Queue> queue = collector::isOver(collector::now()) ? nullptr : findQueue(handle);
    if (!queue)
        return recordCall<Member, false>(next.*Member, handle, arguments...);
    cl_event event = nullptr;
    cl_event* theirs = nullptr;
    ApiCall call(regionOfCall<Member>);
    const cl_int result = (next.*Member)(handle, withOurEvent(arguments, &event, theirs)...);
    call.end(result);
    if (!event)
        return result;
    if (theirs) {
        *theirs = event;
        next.clRetainEvent(event);
    }
    const auto keep = [&] {
        addCommand(call.commandOf(Describe(arguments...), event, std::move(queue)));
        return true;
    };
    if (result != CL_SUCCESS || !collector::quietly(keep))
        next.clReleaseEvent(event);
    collectCommands(afterEnqueue);
    return result;
}

template <auto Member>
void nameCall(const char* name)
{
    regionOfCall<Member> = collector::defineRegion(name, RegionKind::OpenCl);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define REPLACE(name, function)                                                                                        \
    nameCall<&cl_icd_dispatch::name>(#name);                                                                           \
    table.name = function
#define RECORD_AS(name, function, waits)                                                                               \
    REPLACE(name, ([](auto... arguments) { return recordCall<&cl_icd_dispatch::name, waits>(function, arguments...); }))
#define RECORD(name) RECORD_AS(name, next.name, false)
#define WAIT(name) RECORD_AS(name, next.name, true)
#define ENQUEUE(name, describe) REPLACE(name, (enqueue<&cl_icd_dispatch::name, work::describe>))
// NOLINTEND(bugprone-macro-parentheses)

/// Queries, kernel arguments and the counting of references would cost more to record than they take.
void chooseCalls(cl_icd_dispatch& table)
{
    using enum CopyWay;
    RECORD(clCreateContext);
    RECORD(clCreateContextFromType);
    RECORD(clCreateBuffer);
    RECORD(clCreateSubBuffer);
    RECORD(clCreateImage);
    RECORD(clSVMAlloc);
    RECORD(clReleaseMemObject);
    RECORD(clCreateProgramWithSource);
    RECORD(clCreateProgramWithBinary);
    RECORD(clCreateProgramWithIL);
    RECORD(clBuildProgram);
    RECORD(clCompileProgram);
    RECORD(clLinkProgram);
    RECORD(clCreateKernel);
    RECORD(clFlush);
    RECORD(clEnqueueUnmapMemObject);
    RECORD(clEnqueueMigrateMemObjects);
    RECORD(clEnqueueFillImage);
    RECORD(clEnqueueNativeKernel);
    RECORD(clEnqueueMarkerWithWaitList);
    RECORD(clEnqueueBarrierWithWaitList);
    RECORD(clEnqueueSVMUnmap);
    RECORD_AS(clCreateCommandQueue, createCommandQueue, false);
    RECORD_AS(clCreateCommandQueueWithProperties, createCommandQueueWithProperties, false);
    WAIT(clWaitForEvents);
    WAIT(clEnqueueMapBuffer);
    WAIT(clEnqueueMapImage);
    WAIT(clEnqueueSVMMap);
    WAIT(clReleaseCommandQueue);
    WAIT(clReleaseContext);
    REPLACE(clFinish, finishQueue);
    ENQUEUE(clEnqueueNDRangeKernel, ndRange);
    ENQUEUE(clEnqueueTask, task);
    ENQUEUE(clEnqueueReadBuffer, buffer<DeviceToHost>);
    ENQUEUE(clEnqueueWriteBuffer, buffer<HostToDevice>);
    ENQUEUE(clEnqueueCopyBuffer, bufferToBuffer);
    ENQUEUE(clEnqueueReadBufferRect, rectangle<DeviceToHost>);
    ENQUEUE(clEnqueueWriteBufferRect, rectangle<HostToDevice>);
    ENQUEUE(clEnqueueCopyBufferRect, rectangle<DeviceToDevice>);
    ENQUEUE(clEnqueueReadImage, image<DeviceToHost>);
    ENQUEUE(clEnqueueWriteImage, image<HostToDevice>);
    ENQUEUE(clEnqueueCopyImageToBuffer, image<DeviceToDevice>);
    ENQUEUE(clEnqueueCopyImage, imageToImage);
    ENQUEUE(clEnqueueCopyBufferToImage, bufferToImage);
    ENQUEUE(clEnqueueSVMMemcpy, sharedCopy);
    ENQUEUE(clEnqueueFillBuffer, bufferFill);
    ENQUEUE(clEnqueueSVMMemFill, sharedFill);
    table.clGetCommandQueueInfo = getCommandQueueInfo;
    table.clGetEventProfilingInfo = getEventProfilingInfo;
}

} // namespace

extern "C" [[gnu::visibility("default")]] cl_int layerInfo(cl_layer_info what, std::size_t room, void* value,
                                                           std::size_t* bytes) __asm__("clGetLayerInfo");
extern "C" [[gnu::visibility("default")]] cl_int startLayer(cl_uint count, const cl_icd_dispatch* target,
                                                            cl_uint* ownCount,
                                                            const cl_icd_dispatch** own) __asm__("clInitLayer");

cl_int layerInfo(cl_layer_info what, std::size_t room, void* value, std::size_t* bytes)
{
    if (what != CL_LAYER_API_VERSION || (value && room < sizeof(cl_layer_api_version)))
        return CL_INVALID_VALUE;
    if (value)
        *static_cast<cl_layer_api_version*>(value) = CL_LAYER_API_VERSION_100;
    if (bytes)
        *bytes = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

/// The loader fills in the entries that stay null. A process with a second loader has that one pass us over.
cl_int startLayer(cl_uint count, const cl_icd_dispatch* target, cl_uint* ownCount, const cl_icd_dispatch** own)
{
    static cl_icd_dispatch table{};
    if (static std::atomic_flag started; started.test_and_set() || !collector::wants("opencl"))
        return CL_INVALID_OPERATION;
    *ownCount = std::min<cl_uint>(count, sizeof table / sizeof(void*));
    std::memcpy(&next, target, *ownCount * sizeof(void*));
    chooseCalls(table);
    *own = &table;
    return CL_SUCCESS;
}

} // namespace warpline::opencl
