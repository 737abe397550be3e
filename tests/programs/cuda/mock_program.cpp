// Plays both a CUDA program and its driver: starts the injected library, and feeds the stand-in for CUPTI the
// scenario that its argument names.
#include "tests/programs/cuda/mock_cupti.h"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

std::uint64_t zero = 0;

/// Times are in µs after `zero`.
std::uint64_t at(std::uint64_t time)
{
    return zero + time * 1000;
}

/// Lets 10 ms pass, for fabricated things to have happened in.
void passTime()
{
    zero = mock::now();
    usleep(10'000);
}

void api(CUpti_CallbackId id, std::uint64_t start, std::uint32_t correlation, std::uint32_t result = 0)
{
    mock::emit(CUpti_ActivityAPI{CUPTI_ACTIVITY_KIND_RUNTIME, id, at(start), at(start + 2), 0,
                                 static_cast<std::uint32_t>(gettid()), correlation, result});
}

template <class Record>
Record onStream(CUpti_ActivityKind kind, std::uint64_t start, std::uint64_t end, std::uint32_t correlation)
{
    return {.kind = kind, .start = at(start), .end = at(end), .streamId = 7, .correlationId = correlation};
}

CUpti_ActivityKernel9 kernel(const char* name, std::uint64_t start, std::uint64_t end, std::uint32_t correlation)
{
    auto record = onStream<CUpti_ActivityKernel9>(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, start, end, correlation);
    record.name = name;
    record.gridX = record.gridY = record.gridZ = record.blockX = record.blockY = record.blockZ = 1;
    return record;
}

void launch(const char* name, std::uint32_t correlation)
{
    passTime();
    api(mock::launch, 0, correlation);
    mock::emit(kernel(name, 10, 110, correlation));
}

void copy(CUpti_ActivityMemcpyKind way, std::uint64_t start, std::uint64_t bytes, std::uint32_t correlation)
{
    auto record = onStream<CUpti_ActivityMemcpy5>(CUPTI_ACTIVITY_KIND_MEMCPY, start + 5, start + 15, correlation);
    record.copyKind = way;
    record.srcKind = way == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD ? CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE
                                                            : CUPTI_ACTIVITY_MEMORY_KIND_DEVICE;
    record.bytes = bytes;
    mock::emit(record);
    api(mock::copy, start, correlation);
}

void playKernels()
{
    auto solve = kernel("_Z5solvePf", 10, 1010, 1);
    solve.gridX = 4, solve.gridY = 3, solve.gridZ = 2, solve.blockX = 128;
    solve.registersPerThread = 40, solve.staticSharedMemory = 1000, solve.dynamicSharedMemory = 24;
    solve.launchType = CUPTI_ACTIVITY_LAUNCH_TYPE_COOPERATIVE_SINGLE_DEVICE;
    mock::emit(kernel("early", 500, 1500, 2));
    mock::emit(solve);
    api(mock::launch, 0, 1);
    api(mock::trivial, 3, 99);
    api(mock::launch, 6, 2);
    api(mock::graphLaunch, 2000, 3);
    for (std::uint64_t i = 0; i < 3; ++i) {
        auto node = kernel("node", 2100 + i * 100, 2150 + i * 100, 3);
        node.graphId = 5, node.graphNodeId = i;
        mock::emit(node);
    }
}

void playMemory()
{
    copy(CUPTI_ACTIVITY_MEMCPY_KIND_HTOD, 3000, 1000, 4);
    copy(CUPTI_ACTIVITY_MEMCPY_KIND_DTOH, 3100, 2000, 5);
    copy(CUPTI_ACTIVITY_MEMCPY_KIND_DTOD, 3200, 3000, 6);
    auto peer = onStream<CUpti_ActivityMemcpyPtoP4>(CUPTI_ACTIVITY_KIND_MEMCPY2, 3300, 3310, 0);
    peer.copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_PTOP, peer.bytes = 4000, peer.dstDeviceId = 1;
    mock::emit(peer);
    mock::emit(onStream<CUpti_ActivityMemset4>(CUPTI_ACTIVITY_KIND_MEMSET, 3400, 3410, 0));
    for (const auto kind : {CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD,
                            CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT,
                            CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_CPU_PAGE_FAULT_COUNT})
        mock::emit(CUpti_ActivityUnifiedMemoryCounter2{CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER, kind, 4096, at(3500),
                                                       at(3510)});
    mock::emit(CUpti_ActivityUnifiedMemoryCounter2{.kind = CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER,
                                                   .counterKind = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_THRASHING,
                                                   .start = at(3600),
                                                   .srcId = 0b11}); // GPUs 0 and 1.
    for (std::uint64_t i = 0; i < 3; ++i) {
        const auto type
            = i < 2 ? CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_ALLOCATION : CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_RELEASE;
        mock::emit(CUpti_ActivityMemory3{CUPTI_ACTIVITY_KIND_MEMORY2, type, CUPTI_ACTIVITY_MEMORY_KIND_DEVICE, 0, 0,
                                         500, at(i)});
    }
}

void playWaits()
{
    const auto play = [](CUpti_CallbackId id, std::uint32_t correlation, const void* arguments) {
        mock::call(CUPTI_CB_DOMAIN_RUNTIME_API, id, CUPTI_API_ENTER, correlation, arguments);
        mock::call(CUPTI_CB_DOMAIN_RUNTIME_API, id, CUPTI_API_EXIT, correlation, arguments);
        api(id, 4000 + correlation * 3, correlation);
    };
    // The stand-in takes a stream's handle for its number.
    // NOLINTBEGIN(performance-no-int-to-ptr)
    const cudaEventRecord_v3020_params record{reinterpret_cast<cudaEvent_t>(0x100), reinterpret_cast<cudaStream_t>(9)};
    const cudaStreamWaitEvent_v3020_params wait{reinterpret_cast<cudaStream_t>(7), record.event, 0};
    // NOLINTEND(performance-no-int-to-ptr)
    play(mock::recordEvent, 20, &record);
    play(mock::waitEvent, 21, &wait);
    for (std::uint32_t i = 0; i < 1000; ++i)
        api(mock::query, 5000 + i * 3, 100 + i, i < 999 ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS);
}

void takeOver(bool withClock)
{
    static std::uint8_t own[1 << 16];
    cuptiActivityFlushAll(0);
    if (withClock)
        cuptiActivityRegisterTimestampCallback([]() -> std::uint64_t { return 1; });
    cuptiActivityRegisterCallbacks(
        [](std::uint8_t** buffer, std::size_t* size, std::size_t*) { *buffer = own, *size = sizeof own; },
        [](CUcontext, std::uint32_t, std::uint8_t*, std::size_t, std::size_t) {});
    launch("lost", 2);
    mock::call(CUPTI_CB_DOMAIN_RUNTIME_API, mock::synchronise, CUPTI_API_ENTER, 3);
    mock::call(CUPTI_CB_DOMAIN_RUNTIME_API, mock::synchronise, CUPTI_API_EXIT, 3);
}

void playRange()
{
    mock::call(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuProfilerStart, CUPTI_API_ENTER, 2);
    launch("inside", 3);
    mock::call(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuProfilerStop, CUPTI_API_ENTER, 5);
    launch("after", 6);
    mock::emit(kernel("queued", 200, 300, 4));
}

void play(const std::string& scenario)
{
    if (scenario == "range") {
        playRange();
    } else if (scenario == "fork") {
        int status = 0;
        if (fork() == 0)
            std::exit(0);
        if (wait(&status) < 0 || status != 0)
            std::exit(1);
    } else if (scenario == "hang") {
        mock::call(CUPTI_CB_DOMAIN_RUNTIME_API, mock::synchronise, CUPTI_API_ENTER, 2);
        sleep(1);
        raise(SIGKILL);
    } else if (scenario == "reset") {
        mock::call(CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_cudaDeviceReset_v3020, CUPTI_API_ENTER, 2);
        _exit(0);
    } else if (scenario == "untimed") {
        auto unfinished = kernel("unfinished", 0, 0, 2);
        unfinished.start = unfinished.end = 0;
        mock::emit(unfinished);
        mock::emit(kernel("other clock", 1'000'000'000'000, 1'000'000'000'001, 3));
    } else if (scenario == "flood") {
        for (int i = 0; i < 1'100'000; ++i)
            mock::emit(kernel("flood", 0, 0, 0));
    } else if (scenario.starts_with("taken-after")) {
        takeOver(scenario.ends_with("clock"));
    }
}

} // namespace

int main(int count, char** arguments)
{
    const std::string scenario = count > 1 ? arguments[1] : "all";
    if (scenario == "taken-before")
        cuptiSubscribe(nullptr, nullptr, nullptr);
    const char* const path = std::getenv("CUDA_INJECTION64_PATH");
    void* const library = path ? dlopen(path, RTLD_NOW) : nullptr;
    if (library && reinterpret_cast<int (*)()>(dlsym(library, "InitializeInjection"))() != 1)
        return 1;
    mock::call(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CU_INIT_FINISHED, CUPTI_API_ENTER, 0);
    if (scenario != "hang" && !scenario.starts_with("taken-after"))
        mock::holdBuffers();
    if (scenario == "all") {
        passTime();
        if (library)
            reinterpret_cast<void (*)(std::uintptr_t, const char*)>(dlsym(library, "warplineNameCudaStream"))(7,
                                                                                                              "halo");
        mock::emit(CUpti_ActivityDevice4{.kind = CUPTI_ACTIVITY_KIND_DEVICE, .name = "Mock GPU", .isCudaVisible = 1});
        playKernels();
        playMemory();
        playWaits();
    } else {
        launch("first", 1);
        play(scenario);
    }
    std::puts("done");
}
