// A kernel that only moves memory and one that only computes, five times each. The tests know the first one's line.
#include <cstdio>

constexpr size_t count = size_t{1} << 28;

/// Reads 1 GiB and writes 1 GiB.
__global__ void stream(const float4* from, float4* to)
{
    const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    to[i] = from[i];
}

__global__ void compute(float* out, int rounds)
{
    float a = threadIdx.x, b = 1, c = 2, d = 3;
    for (int i = 0; i < rounds; ++i)
        a = a * 0.999F + 1, b = b * 0.998F + 1, c = c * 0.997F + 1, d = d * 0.996F + 1;
    if (a + b + c + d == 0)
        *out = a;
}

__noinline__ void advance(float* from, float* to)
{
    stream<<<count / 4 / 256, 256>>>(reinterpret_cast<float4*>(from), reinterpret_cast<float4*>(to)); // line 24
    compute<<<4096, 256>>>(to, 20'000);
    cudaDeviceSynchronize();
}

int main()
{
    float* from = nullptr;
    float* to = nullptr;
    if (cudaMalloc(&from, count * sizeof(float)) != cudaSuccess
        || cudaMalloc(&to, count * sizeof(float)) != cudaSuccess)
        return 77;
    for (int step = 0; step < 5; ++step)
        advance(from, to);
    return cudaGetLastError() != cudaSuccess;
}
