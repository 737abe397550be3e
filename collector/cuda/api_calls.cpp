#include "collector/cuda/api_calls.h"

#include "collector/core/recorder.h"

#include <algorithm>

namespace warpline::cuda {
namespace {

bool hasAnyOf(std::string_view name, std::initializer_list<std::string_view> parts)
{
    return std::ranges::any_of(parts, [&](std::string_view part) { return name.find(part) != name.npos; });
}

/// "cudaMemcpyAsync" for "cudaMemcpyAsync_ptsz_v7000", and "cudaLaunchKernel" for the "__cudaLaunchKernel" of <<<>>>.
std::string_view publicName(std::string_view name)
{
    name.remove_prefix(std::min(name.find_first_not_of('_'), name.size()));
    return name.substr(0, name.find('_'));
}

bool isPoll(std::string_view name)
{
    return name.ends_with("EventQuery") || name.ends_with("StreamQuery");
}

std::optional<journal::Dependency> dependencyOf(std::string_view name)
{
    using enum journal::Dependency;
    if (name.ends_with("EventRecord") || name.ends_with("EventRecordWithFlags"))
        return EventOnStream;
    if (name.ends_with("StreamWaitEvent"))
        return StreamOnEvent;
    if (name.ends_with("EventSynchronize") || name.ends_with("EventQuery"))
        return HostOnEvent;
    if (name.ends_with("StreamSynchronize") || name.ends_with("StreamQuery"))
        return HostOnStream;
    return name.ends_with("Synchronize") ? std::optional(HostOnDevice) : std::nullopt;
}

bool isWorthwhile(std::string_view name)
{
    if (hasAnyOf(name, {"Get", "Node", "Attribute", "Occupancy"}))
        return false;
    const bool work = hasAnyOf(name, {"Launch", "Memcpy", "Memset", "Prefetch", "WriteValue", "BatchMemOp"});
    const bool ordering = hasAnyOf(name, {"Synchronize", "EventRecord", "Wait", "Signal", "AddCallback"});
    const bool memory = hasAnyOf(name,
                                 {"Alloc", "Malloc", "Free", "HostRegister", "HostUnregister", "MemAdvise", "MemCreate",
                                  "MemRelease", "MemMap", "MemUnmap", "MemSetAccess", "TrimTo", "IpcOpen", "IpcClose"});
    const bool setup = hasAnyOf(name,
                                {"StreamCreate", "StreamDestroy", "BeginCapture", "EndCapture", "GraphInstantiate",
                                 "GraphUpload", "GraphExecUpdate", "ModuleLoad", "LibraryLoad", "LinkComplete",
                                 "CtxCreate", "CtxDestroy", "DeviceReset", "EnablePeerAccess"});
    return work || ordering || memory || setup || isPoll(name);
}

std::vector<ApiCall> chooseCalls(const Cupti& cupti, CUpti_CallbackDomain domain, journal::RegionKind kind)
{
    std::vector<ApiCall> calls(callLimit);
    for (CUpti_CallbackId id = 1; id < callLimit; ++id) {
        const char* symbol = nullptr;
        if (cupti.cuptiGetCallbackName(domain, id, &symbol) != CUPTI_SUCCESS || !symbol)
            continue;
        const std::string_view name = publicName(symbol);
        const bool blockingCopy = hasAnyOf(name, {"Memcpy"}) && !name.ends_with("Async");
        if (isWorthwhile(name))
            calls[id]
                = {collector::defineRegion(name, kind), isPoll(name), name.ends_with("Synchronize") || blockingCopy,
                   dependencyOf(name), hasAnyOf(symbol, {"_ptsz"})};
    }
    return calls;
}

} // namespace

ApiCalls::ApiCalls(const Cupti& cupti)
    : m_runtime(chooseCalls(cupti, CUPTI_CB_DOMAIN_RUNTIME_API, journal::RegionKind::CudaRuntime))
    , m_driver(chooseCalls(cupti, CUPTI_CB_DOMAIN_DRIVER_API, journal::RegionKind::CudaDriver))
{
}

ApiCall ApiCalls::find(CUpti_CallbackDomain domain, CUpti_CallbackId id) const
{
    return id < callLimit ? (domain == CUPTI_CB_DOMAIN_RUNTIME_API ? m_runtime : m_driver)[id] : ApiCall{};
}

void ApiCalls::enable(const Cupti& cupti, CUpti_SubscriberHandle subscriber, bool on) const
{
    for (const CUpti_CallbackDomain domain : {CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_CB_DOMAIN_DRIVER_API}) {
        const bool runtime = domain == CUPTI_CB_DOMAIN_RUNTIME_API;
        const auto enableRecords = runtime ? cupti.enableRuntimeCall : cupti.enableDriverCall;
        // Then the trivial calls are reported too, and left out when they are written.
        if (!enableRecords) {
            const auto switchKind = on ? cupti.cuptiActivityEnable : cupti.cuptiActivityDisable;
            switchKind(runtime ? CUPTI_ACTIVITY_KIND_RUNTIME : CUPTI_ACTIVITY_KIND_DRIVER);
        }
        for (CUpti_CallbackId id = 1; id < callLimit; ++id) {
            const ApiCall call = find(domain, id);
            if (call.region == journal::RegionId::None)
                continue;
            if (enableRecords)
                enableRecords(id, on);
            if ((call.waits || call.dependency || collector::hasObservers) && on)
                cupti.cuptiEnableCallback(1, subscriber, domain, id);
        }
    }
}

} // namespace warpline::cuda
