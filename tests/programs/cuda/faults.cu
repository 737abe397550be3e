// One performance fault of a GPU program, planted or mended: `faults NAME planted|mended`. record_faults.sh records
// all.
#include <cuda_runtime.h>
#include <mpi.h>
#include <nvtx3/nvToolsExt.h>

#include <chrono>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

using namespace std::chrono_literals;

__global__ void advance(long ns)
{
    unsigned long begin = 0;
    unsigned long now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(begin));
    do {
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    } while (now - begin < ns);
}

__global__ void increment(char* bytes, int rounds)
{
    bytes[blockIdx.x * blockDim.x + threadIdx.x] += rounds;
}

namespace {

constexpr std::size_t megabyte = 1 << 20;
constexpr std::size_t bufferSize = 64 * megabyte;

char* device;
char* pinned;
cudaStream_t stream;

void gpuWork(std::chrono::nanoseconds length, cudaStream_t on = stream)
{
    advance<<<132, 128, 0, on>>>(length.count());
}

void hostWork(const char* name, std::chrono::nanoseconds length)
{
    nvtxRangePushA(name);
    for (const auto end = std::chrono::steady_clock::now() + length; std::chrono::steady_clock::now() < end;) { }
    nvtxRangePop();
}

void starvedGpu(bool mended)
{
    for (int step = 0; step < 50; ++step) {
        hostWork("prepare_batch", mended ? 1ms : 6ms);
        hostWork("write_log", 500us);
        gpuWork(3ms);
    }
}

void launchBound(bool mended)
{
    for (int step = 0; step < 40; ++step) {
        gpuWork(20us);
        for (int round = 0; round < (mended ? 1 : 400); ++round)
            increment<<<1, 128, 0, stream>>>(device, mended ? 400 : 1);
    }
}

void pageableCopies(bool mended)
{
    const std::vector<char> pageable(bufferSize / 2, 1);
    for (int step = 0; step < 50; ++step) {
        cudaMemcpyAsync(device, mended ? pinned : pageable.data(), pageable.size(), cudaMemcpyHostToDevice, stream);
        gpuWork(2ms);
    }
}

void blockingCopies(bool mended)
{
    for (int step = 0; step < 80; ++step) {
        if (mended)
            cudaMemcpyAsync(device, pinned, bufferSize, cudaMemcpyHostToDevice, stream);
        else
            cudaMemcpy(device, pinned, bufferSize, cudaMemcpyHostToDevice);
        gpuWork(2ms, nullptr);
    }
}

void tinyCopies(bool mended)
{
    const std::size_t whole = 256 * 256;
    const std::size_t piece = mended ? whole : 256;
    for (int step = 0; step < 40; ++step) {
        for (std::size_t offset = 0; offset < whole; offset += piece)
            cudaMemcpyAsync(device + offset, pinned + offset, piece, cudaMemcpyHostToDevice, stream);
        gpuWork(1ms);
    }
}

void needlessSync(bool mended)
{
    for (int step = 0; step < 300; ++step) {
        hostWork("next_parameters", 300us);
        gpuWork(500us);
        if (!mended)
            cudaDeviceSynchronize();
    }
}

void exposedCommunication(bool mended)
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int half = bufferSize / 2;
    MPI_Barrier(MPI_COMM_WORLD);
    for (int step = 0; step < 20; ++step) {
        gpuWork(12ms);
        if (!mended)
            cudaStreamSynchronize(stream);
        MPI_Sendrecv(pinned, half, MPI_BYTE, 1 - rank, 0, pinned + half, half, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        cudaStreamSynchronize(stream);
    }
}

void unifiedMemoryThrashing(bool mended)
{
    const std::size_t size = 2 * megabyte;
    char* managed = nullptr;
    cudaMallocManaged(&managed, size);
    for (int step = 0; step < 60; ++step) {
        if (!mended || step == 0) {
            cudaStreamSynchronize(stream);
            for (std::size_t offset = 0; offset < size; offset += 4096)
                ++managed[offset];
        }
        increment<<<size / 256, 256, 0, stream>>>(managed, 1);
        gpuWork(2ms);
    }
}

} // namespace

int main(int argc, char** argv)
{
    const std::map<std::string, void (*)(bool)> faults{
        {"starved-gpu", starvedGpu},
        {"launch-bound", launchBound},
        {"pageable-copies", pageableCopies},
        {"blocking-copies", blockingCopies},
        {"tiny-copies", tinyCopies},
        {"needless-sync", needlessSync},
        {"exposed-communication", exposedCommunication},
        {"unified-memory-thrashing", unifiedMemoryThrashing},
    };
    if (argc != 3 || faults.count(argv[1]) == 0) {
        std::fputs("Usage: faults NAME planted|mended\n", stderr);
        return 2;
    }
    const auto fault = faults.at(argv[1]);
    if (fault == exposedCommunication)
        MPI_Init(&argc, &argv);
    cudaMalloc(&device, bufferSize);
    cudaMallocHost(&pinned, bufferSize);
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    increment<<<1, 128, 0, stream>>>(device, 1);
    gpuWork(1ms);
    cudaDeviceSynchronize();

    const auto start = std::chrono::steady_clock::now();
    fault(std::string(argv[2]) == "mended");
    const cudaError_t result = cudaDeviceSynchronize();
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    std::printf("%s %s: %.1f ms, %s\n", argv[1], argv[2], taken.count(), cudaGetErrorString(result));
    if (fault == exposedCommunication)
        MPI_Finalize();
    return result != cudaSuccess;
}
