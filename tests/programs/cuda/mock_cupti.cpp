// A stand-in for libcupti, which hands fabricated records to whoever subscribes.
#include "tests/programs/cuda/mock_cupti.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

namespace {

/// Every record takes this much of a buffer.
constexpr std::size_t slotBytes = 256;

struct Buffer {
    std::uint8_t* bytes = nullptr;
    std::size_t size = 0;
    std::size_t used = 0;
};

struct State {
    std::recursive_mutex mutex;
    pid_t owner = getpid();
    bool subscribed = false;
    CUpti_CallbackFunc callback = nullptr;
    CUpti_TimestampCallbackFunc clock = nullptr;
    CUpti_BuffersCallbackRequestFunc request = nullptr;
    CUpti_BuffersCallbackCompleteFunc complete = nullptr;
    std::set<CUpti_ActivityKind> kinds;
    std::set<CUpti_CallbackId> calls;
    std::set<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>> callbacks;
    std::vector<Buffer> buffers;
    std::size_t dropped = 0;
    bool holding = false;
};

State& state = *new State;

template <class Change>
CUptiResult locked(Change change)
{
    if (getpid() != state.owner)
        std::abort(); // The real one would hang.
    const std::scoped_lock lock(state.mutex);
    change();
    return CUPTI_SUCCESS;
}

template <class Set>
CUptiResult include(Set& set, const typename Set::value_type& member, bool on)
{
    return locked([&] { on ? void(set.insert(member)) : void(set.erase(member)); });
}

} // namespace

std::uint64_t mock::now()
{
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1'000'000'000ULL + time.tv_nsec;
}

void mock::emit(const void* record, std::size_t bytes)
{
    const std::scoped_lock lock(state.mutex);
    const auto* call = static_cast<const CUpti_ActivityAPI*>(record);
    if (!state.kinds.contains(call->kind)
        && !(call->kind == CUPTI_ACTIVITY_KIND_RUNTIME && state.calls.contains(call->cbid)))
        return;
    if (state.buffers.empty() || state.buffers.back().used + slotBytes > state.buffers.back().size) {
        Buffer buffer;
        std::size_t mostRecords = 0;
        state.request(&buffer.bytes, &buffer.size, &mostRecords);
        if (!buffer.bytes && MOCK_CUDA_MAJOR == 12)
            std::abort(); // The real one may crash.
        if (!buffer.bytes)
            return void(++state.dropped);
        state.buffers.push_back(buffer);
    }
    Buffer& buffer = state.buffers.back();
    if (buffer.bytes[buffer.used] != 0)
        std::abort(); // We were promised zeros.
    std::memcpy(buffer.bytes + buffer.used, record, bytes);
    buffer.used += slotBytes;
}

void mock::call(CUpti_CallbackDomain domain, CUpti_CallbackId id, CUpti_ApiCallbackSite site, std::uint32_t correlation,
                const void* arguments)
{
    thread_local std::uint64_t kept = 0;
    CUresult result = CUDA_SUCCESS;
    CUpti_CallbackData data{};
    cuptiGetCallbackName(domain, id, &data.functionName);
    data.functionParams = arguments;
    data.functionReturnValue = &result;
    data.correlationData = &kept;
    data.callbackSite = site;
    data.correlationId = correlation;
    if (state.callbacks.contains({domain, id}))
        state.callback(nullptr, domain, id, &data);
}

void mock::createContext()
{
    const CUpti_ResourceData data{};
    if (state.callbacks.contains({CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_CREATED}))
        state.callback(nullptr, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_CREATED, &data);
}

void mock::holdBuffers()
{
    locked([] { state.holding = true; });
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CUptiResult cuptiGetVersion(std::uint32_t* version)
{
    const char* const other = std::getenv("MOCK_CUPTI_VERSION");
    *version = other ? std::atoi(other) : MOCK_CUDA_MAJOR == 12 ? 22 : 130001;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle*, CUpti_CallbackFunc callback, void*)
{
    if (std::exchange(state.subscribed, true))
        return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    state.callback = callback;
    return CUPTI_SUCCESS;
}

#if MOCK_CUDA_MAJOR == 13
#if CUPTI_API_VERSION >= 130000
using Names = CUpti_SubscriberParams;
#else
struct Names {
    std::size_t structSize;
    const char* subscriberName;
    char* oldSubscriberName;
    std::size_t oldSubscriberSize;
};
#endif

extern "C" CUptiResult cuptiSubscribe_v2(CUpti_SubscriberHandle*, CUpti_CallbackFunc callback, void*, Names* names)
{
    std::snprintf(names->oldSubscriberName, names->oldSubscriberSize, "Other profiler");
    return cuptiSubscribe(nullptr, callback, nullptr);
}

extern "C" CUptiResult cuptiActivityEnableRuntimeApi(CUpti_CallbackId id, std::uint8_t on)
{
    return include(state.calls, id, on);
}

extern "C" CUptiResult cuptiActivityEnableDriverApi(CUpti_CallbackId, std::uint8_t)
{
    return CUPTI_SUCCESS;
}
#endif

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, std::uint32_t id, const char** name)
{
    static const std::map<CUpti_CallbackId, const char*> names{
        {mock::launch, "cudaLaunchKernel_v7000"},       {mock::graphLaunch, "cudaGraphLaunch_v10000"},
        {mock::copy, "cudaMemcpyAsync_v3020"},          {mock::query, "cudaEventQuery_v3020"},
        {mock::waitEvent, "cudaStreamWaitEvent_v3020"}, {mock::synchronise, "cudaDeviceSynchronize_v3020"},
        {mock::trivial, "cudaGetDevice_v3020"},         {mock::recordEvent, "cudaEventRecord_v3020"}};
    const bool isDriverLaunch = domain == CUPTI_CB_DOMAIN_DRIVER_API && id == mock::driverLaunch;
    if (!isDriverLaunch && (domain != CUPTI_CB_DOMAIN_RUNTIME_API || !names.contains(id)))
        return CUPTI_ERROR_INVALID_PARAMETER;
    *name = isDriverLaunch ? "cuLaunchKernel" : names.at(id);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(std::uint32_t flags)
{
    return locked([&] {
        if (state.holding && flags != CUPTI_ACTIVITY_FLAG_FLUSH_FORCED)
            return;
        for (const Buffer& buffer : std::exchange(state.buffers, {}))
            state.complete(nullptr, 0, buffer.bytes, buffer.size, buffer.used);
    });
}

CUptiResult cuptiActivityGetNextRecord(std::uint8_t* buffer, std::size_t bytes, CUpti_Activity** record)
{
    std::uint8_t* const next = *record ? reinterpret_cast<std::uint8_t*>(*record) + slotBytes : buffer;
    *record = reinterpret_cast<CUpti_Activity*>(next);
    return next < buffer + bytes ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

// clang-format off
CUptiResult cuptiGetResultString(CUptiResult, const char**) { return CUPTI_ERROR_INVALID_PARAMETER; }
CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle) { return locked([] { state.subscribed = false; }); }
CUptiResult cuptiSetThreadIdType(CUpti_ActivityThreadIdType) { return CUPTI_SUCCESS; }
CUptiResult cuptiGetTimestamp(std::uint64_t* time) { return locked([&] { *time = state.clock(); }); }
CUptiResult cuptiActivitySetAttribute(CUpti_ActivityAttribute, std::size_t*, void*) { return CUPTI_SUCCESS; }
CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) { return include(state.kinds, kind, true); }
CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) { return include(state.kinds, kind, false); }
CUptiResult cuptiActivityConfigureUnifiedMemoryCounter(CUpti_ActivityUnifiedMemoryCounterConfig*, std::uint32_t)
    { return CUPTI_SUCCESS; }
CUptiResult cuptiEnableCallback(std::uint32_t on, CUpti_SubscriberHandle, CUpti_CallbackDomain in, CUpti_CallbackId id)
    { return include(state.callbacks, {in, id}, on); }
CUptiResult cuptiGetStreamIdEx(CUcontext, CUstream stream, std::uint8_t, std::uint32_t* id)
    { return locked([&] { *id = reinterpret_cast<std::uintptr_t>(stream); }); }
CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc clock)
    { return locked([&] { state.clock = clock; }); }
CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc ask, CUpti_BuffersCallbackCompleteFunc give)
    { return locked([&] { std::tie(state.request, state.complete) = std::pair(ask, give); }); }
CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext, std::uint32_t, std::size_t* dropped)
    { return locked([&] { *dropped = std::exchange(state.dropped, 0); }); }
// clang-format on
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
