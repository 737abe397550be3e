// NVTX ranges around a parallel region and inside it, on two threads.
#include <nvtx3/nvToolsExt.h>

int main(void)
{
    nvtxRangePushA("step");
#pragma omp parallel num_threads(2)
    {
        nvtxRangePushA("share");
        nvtxRangePop();
    }
    nvtxRangePop();
    return 0;
}
