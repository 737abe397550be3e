// Plays a CUDA program and its driver for the modules that build on CUDA. With the argument "nccl" it is also NCCL, as
// both ranks of a communicator.
#include "collector/nccl/profiler.h"
#include "tests/programs/cuda/mock_cupti.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>

namespace {

void* symbolIn(const char* variable, const char* name)
{
    const char* const library = std::getenv(variable);
    return library ? dlsym(dlopen(library, RTLD_NOW), name) : nullptr;
}

[[gnu::noinline]] void launch(const char* name, std::uint32_t device)
{
    static std::uint32_t correlation = 0;
    const std::uint64_t start = mock::now();
    for (const auto site : {CUPTI_API_ENTER, CUPTI_API_EXIT})
        mock::call(CUPTI_CB_DOMAIN_DRIVER_API, mock::driverLaunch, site, correlation += site == CUPTI_API_ENTER);
    const std::uint64_t end = mock::now();
    mock::emit(CUpti_ActivityAPI{CUPTI_ACTIVITY_KIND_RUNTIME, mock::launch, start, end, 0,
                                 static_cast<std::uint32_t>(gettid()), correlation, 0});
    const char* const replayed = std::getenv("WARPLINE_KERNEL_COUNTERS");
    const bool timed = !replayed || std::getenv("MOCK_CUPTI_IS_RESTRICTED");
    mock::emit(CUpti_ActivityKernel9{.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                     .start = timed ? end : 0,
                                     .end = timed ? end + 1'000'000 : 0,
                                     .deviceId = device,
                                     .streamId = 7 + device,
                                     .correlationId = correlation,
                                     .name = name});
    usleep(2000);
}

void playNccl()
{
    using namespace warpline::nccl;
    const auto& plugin = *static_cast<const Profiler*>(symbolIn("NCCL_PROFILER_PLUGIN", "ncclProfiler_v5"));
    for (int rank = 0; rank < 2; ++rank) {
        void* context = nullptr;
        int events = 0;
        plugin.init(&context, 0xABC, &events, nullptr, 1, 2, rank, nullptr);
        const auto report = [&](const Event& event, const char* kernel = nullptr) {
            void* handle = nullptr;
            plugin.startEvent(context, &handle, &event);
            if (kernel)
                launch(kernel, rank);
            if (handle)
                plugin.stopEvent(handle);
            return handle;
        };
        report({.type = CollectiveCall, .collective = {"AllReduce", 1000, "ncclFloat32"}});
        report({.type = CollectiveCall, .collective = {"Broadcast", 100, "ncclBfloat16", 1}});
        report({.type = KernelLaunch}, "ncclDevKernel_AllReduce_Sum_f32_RING_LL");
        const char* const half = rank == 0 ? "Send" : "Recv";
        void* const call = report({.type = PeerCall, .peer = {half, 30, "ncclInt8"}});
        report({.type = KernelLaunch}, "ncclDevKernel_SendRecv");
        report({.type = peerTask, .parent = call, .task = {half, nullptr, "ncclInt8", 30, 1 - rank}});
        plugin.finalize(context);
    }
}

} // namespace

int main(int argc, char** argv)
{
    reinterpret_cast<int (*)()>(symbolIn("CUDA_INJECTION64_PATH", "InitializeInjection"))();
    mock::createContext();
    if (argc > 1 && std::string_view(argv[1]) == "nccl")
        playNccl();
    for (const char* kernel : {"first", "first", "second"})
        launch(kernel, 0);
    return 0;
}
