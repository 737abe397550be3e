#include "collector/cuda/dependencies.h"

#include "collector/core/recorder.h"

#include <utility>

namespace warpline::cuda {
namespace {

struct Operands {
    CUevent event = nullptr;
    std::optional<CUstream> stream;
};

/// Every form of a call, the runtime's too, begins with the same arguments as the driver's plain one.
Operands operandsOf(journal::Dependency kind, const void* arguments)
{
    switch (kind) {
    case journal::Dependency::EventOnStream: {
        const auto* record = static_cast<const cuEventRecord_params*>(arguments);
        return {record->hEvent, record->hStream};
    }
    case journal::Dependency::StreamOnEvent: {
        const auto* wait = static_cast<const cuStreamWaitEvent_params*>(arguments);
        return {wait->hEvent, wait->hStream};
    }
    case journal::Dependency::HostOnEvent:
        return {static_cast<const cuEventSynchronize_params*>(arguments)->hEvent};
    case journal::Dependency::HostOnStream:
        return {nullptr, static_cast<const cuStreamSynchronize_params*>(arguments)->hStream};
    default:
        return {};
    }
}

} // namespace

Dependencies::Dependencies(const Cupti& cupti)
    : m_cupti(cupti)
{
}

void Dependencies::onCall(const ApiCall& api, const CUpti_CallbackData& call)
{
    using journal::CudaDependency;
    const Operands operands = operandsOf(*api.dependency, call.functionParams);
    const bool records = api.dependency == journal::Dependency::EventOnStream;
    if (call.callbackSite == CUPTI_API_ENTER) {
        // Another thread may record the event anew while this one waits.
        if (operands.event && !records)
            *call.correlationData = findEvent(operands.event, 0).recordedBy;
        return;
    }
    // A runtime call shares its correlation with the driver call that it makes.
    thread_local std::uint32_t noted = 0;
    if (*static_cast<const CUresult*>(call.functionReturnValue) != CUDA_SUCCESS
        || std::exchange(noted, call.correlationId) == call.correlationId)
        return;

    CudaDependency dependency{journal::headOf<CudaDependency>(*api.dependency),
                              call.correlationId,
                              call.contextUid,
                              journal::noCudaId,
                              journal::noCudaId,
                              UINT64_MAX};
    if (operands.stream)
        dependency.stream = streamNumber(*operands.stream, call.context, api.perThreadStream);
    if (operands.event) {
        dependency.event = findEvent(operands.event, records ? call.correlationId : 0).number;
        if (const std::uint64_t recordedBy = records ? call.correlationId : *call.correlationData; recordedBy != 0)
            dependency.eventRecord = recordedBy;
    }
    if (const std::uint64_t now = collector::now(); collector::recordsBetween(now, now))
        collector::appendLate(dependency);
}

void Dependencies::forget(CUevent event)
{
    const std::scoped_lock lock(m_mutex);
    m_events.erase(event);
}

Dependencies::Event Dependencies::findEvent(CUevent event, std::uint32_t recordedBy)
{
    const std::scoped_lock lock(m_mutex);
    Event& known = m_events[event];
    if (known.number == 0)
        known.number = ++m_eventCount;
    if (recordedBy != 0)
        known.recordedBy = recordedBy;
    return known;
}

std::uint32_t Dependencies::streamNumber(CUstream stream, CUcontext context, bool perThread) const
{
    const bool isDefault = !stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
    const bool ofThread = stream ? stream == CU_STREAM_PER_THREAD : perThread;
    std::uint32_t number = 0;
    const CUptiResult result = isDefault ? m_cupti.cuptiGetStreamIdEx(context, nullptr, ofThread, &number)
                                         : m_cupti.cuptiGetStreamIdEx(nullptr, stream, 0, &number);
    return result == CUPTI_SUCCESS ? number : journal::noCudaId;
}

} // namespace warpline::cuda
