// Checks device memory of three kinds while a kernel still writes it, or with "copies" brings it to the host in four
// ways. A second argument spoils element 77 of the second.
#include <warpline/check.h>

#include <cstring>

constexpr int count = 400'000;

__global__ void fill(float* data, float spoil)
{
    for (const long long start = clock64(); clock64() - start < 2'000'000;) { }
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        data[i] = i + (i == 77 ? spoil : 0);
}

int main(int argc, char** argv)
{
    static float host[count];
    float* arrays[3] = {};
    float* pinned = nullptr;
    cudaStream_t stream = nullptr;
    if (cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess)
        return 77;
    cudaMalloc(&arrays[0], sizeof host);
    cudaMallocAsync(&arrays[1], sizeof host, stream);
    cudaMallocManaged(&arrays[2], sizeof host);
    cudaMallocHost(&pinned, sizeof host);
    const bool copies = argc > 1 && std::strcmp(argv[1], "copies") == 0;
    for (int i = 0; i < 3; ++i) {
        fill<<<1, 256, 0, stream>>>(arrays[i], argc > 2 && i == 1);
        if (!copies)
            warpline_check("data", arrays[i], WARPLINE_FLOAT, count);
        else if (i < 2)
            cudaMemcpyAsync(pinned, arrays[i], sizeof host, i == 0 ? cudaMemcpyDeviceToHost : cudaMemcpyDefault,
                            stream);
    }
    cudaDeviceSynchronize();
    if (copies) {
        cudaMemcpy(host, arrays[0], sizeof host, cudaMemcpyDeviceToHost);
        cudaMemcpy2D(host, 80, arrays[0], 400, 40, 5, cudaMemcpyDeviceToHost);
    }
    return cudaGetLastError() != cudaSuccess;
}
