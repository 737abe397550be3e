// Warpline's example: Jacobi iterations for the 2-D Laplace equation, with MPI and CUDA.
//
//   nvcc -O2 -std=c++17 -arch=native -ccbin mpicxx jacobi.cu -o jacobi
//   warpline record -o jacobi-trace -- mpirun -n 4 ./jacobi [ITERATIONS]
//
// Each rank owns a band of rows. One stream updates the band's edges and swaps them with the neighbours through
// pinned buffers, so MPI need not be CUDA-aware. Meanwhile another stream updates the interior.
//
// With 4 ranks and the default 60 iterations, a recording holds:
//   kernels   508: 4 initialize, 240 relaxInterior, 240 relaxEdges, 24 sumSquaredChange
//   copies    744: 360 edges to the host, 360 halos to the device, 24 sums to the host
//   memsets   32
//   MPI       360 messages of 64 KiB, 240 MPI_Waitall, 24 MPI_Allreduce
//   NVTX      512 ranges: 4 setup, 4 solve, 240 iteration, 240 exchange halos, 24 residual
//
// The bundled trace was recorded with --profiler-range, which leaves out the set-up: initialize and 8 of the memsets.
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#include <mpi.h>
#include <nvtx3/nvToolsExtCudaRt.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#define CHECK(call)                                                                                                    \
    do {                                                                                                               \
        if (const cudaError_t error = (call); error != cudaSuccess) {                                                  \
            std::fprintf(stderr, "jacobi: %s: %s\n", #call, cudaGetErrorString(error));                                \
            MPI_Abort(MPI_COMM_WORLD, 2);                                                                              \
        }                                                                                                              \
    } while (false)

// A band has rows 1 to `rows`, between the halo rows 0 and rows + 1. All around the whole grid, values are zero.
constexpr int columns = 8192;
constexpr int rows = 4096;
constexpr int blockSize = 256;
constexpr int rowsPerThread = 8;
constexpr int residualEvery = 10;
constexpr std::size_t rowBytes = columns * sizeof(double);

// The grid starts as a product of sines. Each iteration only scales that, so the residual is known in advance.
constexpr int halfWavesAcross = 601;
constexpr int halfWavesDown = 901;

__device__ int threadColumn()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ void relax(const double* __restrict__ now, double* __restrict__ next, int row)
{
    const int column = threadColumn();
    const int at = row * columns + column;
    const double left = column > 0 ? now[at - 1] : 0;
    const double right = column < columns - 1 ? now[at + 1] : 0;
    next[at] = (left + right + now[at - columns] + now[at + columns]) / 4;
}

__global__ void initialize(double* grid, int rowsAbove, int allRows)
{
    const double x = (threadColumn() + 1.0) / (columns + 1);
    const double y = (rowsAbove + blockIdx.y) / (allRows + 1.0);
    grid[blockIdx.y * columns + threadColumn()] = sinpi(halfWavesAcross * x) * sinpi(halfWavesDown * y);
}

__global__ void relaxEdges(const double* __restrict__ now, double* __restrict__ next)
{
    relax(now, next, blockIdx.y == 0 ? 1 : rows);
}

__global__ void relaxInterior(const double* __restrict__ now, double* __restrict__ next)
{
    const int first = 2 + blockIdx.y * rowsPerThread;
    for (int row = first; row < min(first + rowsPerThread, rows); ++row)
        relax(now, next, row);
}

__global__ void sumSquaredChange(const double* now, const double* next, double* total)
{
    double sum = 0;
    for (int row = 1 + blockIdx.y; row <= rows; row += gridDim.y) {
        const int at = row * columns + threadColumn();
        sum += (next[at] - now[at]) * (next[at] - now[at]);
    }
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        sum += __shfl_down_sync(~0U, sum, distance);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(total, sum);
}

dim3 blocksDown(int count)
{
    return dim3(columns / blockSize, count);
}

struct Range {
    explicit Range(const char* name) { nvtxRangePushA(name); }
    ~Range() { nvtxRangePop(); }
};

struct Neighbour {
    int rank, edgeRow, haloRow;
    double *outgoing = nullptr, *incoming = nullptr; // Pinned.
};

struct Band {
    double *now, *next, *sum;
    cudaStream_t compute, halo;
    cudaEvent_t interiorDone, halosDone;
    std::vector<Neighbour> neighbours;
};

Band setUp(int rank, int ranks)
{
    const Range range("setup");
    int devices = 0;
    CHECK(cudaGetDeviceCount(&devices));
    CHECK(cudaSetDevice(rank % devices));

    Band band{};
    CHECK(cudaStreamCreateWithFlags(&band.compute, cudaStreamNonBlocking));
    // The higher priority lets the edges overtake the interior.
    CHECK(cudaStreamCreateWithPriority(&band.halo, cudaStreamNonBlocking, -1));
    nvtxNameCudaStreamA(band.compute, "compute");
    nvtxNameCudaStreamA(band.halo, "halo");
    CHECK(cudaEventCreateWithFlags(&band.interiorDone, cudaEventDisableTiming));
    CHECK(cudaEventCreateWithFlags(&band.halosDone, cudaEventDisableTiming));

    if (rank > 0)
        band.neighbours.push_back({rank - 1, 1, 0});
    if (rank < ranks - 1)
        band.neighbours.push_back({rank + 1, rows, rows + 1});
    for (Neighbour& neighbour : band.neighbours) {
        CHECK(cudaMallocHost(&neighbour.outgoing, rowBytes));
        CHECK(cudaMallocHost(&neighbour.incoming, rowBytes));
    }
    CHECK(cudaMalloc(&band.sum, sizeof(double)));
    for (double** grid : {&band.now, &band.next}) {
        CHECK(cudaMalloc(grid, (rows + 2) * rowBytes));
        CHECK(cudaMemsetAsync(*grid, 0, (rows + 2) * rowBytes, band.compute));
    }
    initialize<<<blocksDown(rows + 2), blockSize, 0, band.compute>>>(band.now, rank * rows, ranks * rows);
    CHECK(cudaGetLastError());
    CHECK(cudaStreamSynchronize(band.compute));
    return band;
}

void exchangeHalos(const Band& band)
{
    const Range range("exchange halos");
    MPI_Request requests[4];
    int count = 0;
    for (const Neighbour& other : band.neighbours) {
        const double* edge = band.next + other.edgeRow * columns;
        CHECK(cudaMemcpyAsync(other.outgoing, edge, rowBytes, cudaMemcpyDeviceToHost, band.halo));
    }
    // This also waits for the last iteration's halos to leave the buffers that are about to receive.
    CHECK(cudaStreamSynchronize(band.halo));
    for (const Neighbour& other : band.neighbours) {
        MPI_Irecv(other.incoming, columns, MPI_DOUBLE, other.rank, 0, MPI_COMM_WORLD, &requests[count++]);
        MPI_Isend(other.outgoing, columns, MPI_DOUBLE, other.rank, 0, MPI_COMM_WORLD, &requests[count++]);
    }
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    for (const Neighbour& other : band.neighbours) {
        double* halo = band.next + other.haloRow * columns;
        CHECK(cudaMemcpyAsync(halo, other.incoming, rowBytes, cudaMemcpyHostToDevice, band.halo));
    }
}

void iterate(Band& band)
{
    relaxEdges<<<blocksDown(2), blockSize, 0, band.halo>>>(band.now, band.next);
    relaxInterior<<<blocksDown(rows / rowsPerThread), blockSize, 0, band.compute>>>(band.now, band.next);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(band.interiorDone, band.compute));
    exchangeHalos(band);
    CHECK(cudaEventRecord(band.halosDone, band.halo));

    // Next time, each stream reads rows that the other has just written.
    CHECK(cudaStreamWaitEvent(band.compute, band.halosDone));
    CHECK(cudaStreamWaitEvent(band.halo, band.interiorDone));
    std::swap(band.now, band.next);
}

/// The 2-norm of what the last iteration changed.
double findResidual(const Band& band)
{
    const Range range("residual");
    double sum = 0;
    CHECK(cudaMemsetAsync(band.sum, 0, sizeof sum, band.compute));
    sumSquaredChange<<<blocksDown(128), blockSize, 0, band.compute>>>(band.now, band.next, band.sum);
    CHECK(cudaMemcpyAsync(&sum, band.sum, sizeof sum, cudaMemcpyDeviceToHost, band.compute));
    CHECK(cudaStreamSynchronize(band.compute));
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return std::sqrt(sum);
}

double solve(Band& band, int iterations)
{
    const Range whole("solve");
    double residual = 0;
    for (int done = 1; done <= iterations; ++done) {
        const Range range("iteration");
        iterate(band);
        if (done % residualEvery == 0 || done == iterations)
            residual = findResidual(band);
    }
    return residual;
}

double exactResidual(int allRows, int iterations)
{
    const double width = columns + 1;
    const double height = allRows + 1;
    const double scale = (std::cos(M_PI * halfWavesAcross / width) + std::cos(M_PI * halfWavesDown / height)) / 2;
    return std::sqrt(width * height) / 2 * std::pow(scale, iterations - 1) * (1 - scale);
}

int main(int argc, char** argv)
{
    const int iterations = argc > 1 ? std::atoi(argv[1]) : 60;
    if (iterations < 1) {
        std::fprintf(stderr, "usage: jacobi [ITERATIONS]\n");
        return 2;
    }
    MPI_Init(&argc, &argv);
    int rank = 0;
    int ranks = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    Band band = setUp(rank, ranks);
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK(cudaProfilerStart());
    const double residual = solve(band, iterations);
    CHECK(cudaProfilerStop());

    // The absolute term allows for rounding once a long run has converged.
    const double exact = exactResidual(ranks * rows, iterations);
    const bool correct = std::abs(residual - exact) <= 1e-9 * exact + 1e-10;
    if (rank == 0) {
        std::printf("%d x %d grid, %d iterations: residual %.9f, exact %.9f: %s\n", columns, ranks * rows, iterations,
                    residual, exact, correct ? "correct" : "WRONG");
    }
    MPI_Finalize();
    return correct ? 0 : 1;
}
