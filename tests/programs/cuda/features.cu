// Uses, on a real GPU, the part of CUDA that its argument names. Without one it uses all that ends normally.
#include <cooperative_groups.h>
#include <cuda_runtime.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

// Not every toolkit has cuda_profiler_api.h.
extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();

__device__ void spin(long ns)
{
    unsigned long begin = 0;
    unsigned long now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(begin));
    do {
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    } while (now - begin < ns);
}

__global__ void work(long ns)
{
    spin(ns);
}

__global__ void graphNode()
{
    spin(20'000);
}

__global__ void together()
{
    cooperative_groups::this_grid().sync();
}

__global__ void touch(int* values)
{
    values[blockIdx.x * blockDim.x + threadIdx.x] += 1;
}

/// Lets its successor start at once, on a GPU that can.
__global__ void overlapping()
{
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
#endif
    spin(1'000'000);
}

namespace {

void useEvents(cudaStream_t first, cudaStream_t second)
{
    cudaEvent_t event = nullptr;
    cudaEventCreate(&event);
    work<<<dim3(4, 3, 2), dim3(8, 4, 2), 256, first>>>(5'000'000);
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event);
    work<<<1, 1, 0, second>>>(1'000'000);
    while (cudaEventQuery(event) == cudaErrorNotReady) { }
    cudaEventSynchronize(event);
    cudaStreamSynchronize(second);
}

void useGraph(cudaStream_t stream)
{
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    for (int i = 0; i < 3; ++i)
        graphNode<<<1, 1, 0, stream>>>();
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    for (int i = 0; i < 4; ++i)
        cudaGraphLaunch(executable, stream);
}

void useLaunches(cudaStream_t stream)
{
    cudaLaunchCooperativeKernel(reinterpret_cast<void*>(together), 2, 32, nullptr, 0, stream);
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    int major = 0;
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
    const cudaLaunchConfig_t launch{1, 1, 0, stream, &early, major >= 9 ? 1U : 0U};
    for (int i = 0; i < 3; ++i)
        cudaLaunchKernelEx(&launch, overlapping);
}

void useMemory()
{
    constexpr std::size_t bytes = 1 << 20;
    std::vector<char> pageable(bytes);
    char* device = nullptr;
    char* pinned = nullptr;
    cudaMalloc(&device, 2 * bytes);
    cudaMallocHost(&pinned, bytes);
    cudaMemset(device, 7, bytes);
    cudaMemcpy(device, pageable.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(device + bytes, device, bytes, cudaMemcpyDeviceToDevice);
    cudaMemcpy(pinned, device, bytes, cudaMemcpyDeviceToHost);
    cudaFree(device);
    cudaFreeHost(pinned);
}

void useManagedMemory()
{
    int* values = nullptr;
    if (cudaMallocManaged(&values, 64 * 256 * sizeof(int)) != cudaSuccess)
        return;
    for (int i = 0; i < 2; ++i) {
        values[0] += 1;
        touch<<<64, 256>>>(values);
        cudaDeviceSynchronize();
    }
    cudaFree(values);
}

void useProfilerRange()
{
    work<<<1, 1>>>(1000);
    cudaDeviceSynchronize();
    cudaProfilerStart();
    for (int i = 0; i < 3; ++i)
        work<<<1, 1>>>(1'000'000);
    cudaProfilerStop();
    work<<<1, 1>>>(1000);
}

/// Keeps the GPU busy with kernels of 20 ms, and is killed after 150 of them, in a wait.
void beKilled()
{
    for (int i = 0; i < 200; ++i)
        work<<<1, 1>>>(20'000'000);
    std::signal(SIGALRM, [](int) { raise(SIGKILL); });
    alarm(3);
    cudaDeviceSynchronize();
}

} // namespace

int main(int count, char** arguments)
{
    const std::string part = count > 1 ? arguments[1] : "";
    cudaStream_t first = nullptr;
    cudaStream_t second = nullptr;
    if (cudaStreamCreate(&first) != cudaSuccess || cudaStreamCreate(&second) != cudaSuccess)
        return 77;
    if (part == "range") {
        useProfilerRange();
    } else if (part == "kill") {
        beKilled();
    } else if (part == "managed") {
        useManagedMemory();
    } else if (part == "reset") {
        work<<<1, 1>>>(1000);
        cudaDeviceSynchronize();
        cudaDeviceReset();
        work<<<1, 1>>>(1000);
    } else if (part != "probe") {
        nvtxNameCudaStreamA(first, "producer");
        useEvents(first, second);
        if (fork() == 0)
            std::exit(0);
        wait(nullptr);
        useGraph(first);
        useLaunches(second);
        useMemory();
    }
    const cudaError_t error = cudaDeviceSynchronize();
    std::puts(cudaGetErrorName(error));
    return error != cudaSuccess;
}
