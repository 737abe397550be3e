// Checks of several types, as kinds.f90 makes them. "unreadable" also checks memory that is not there.
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <warpline/check.h>

static double large[300000];

int main(int argc, char** argv)
{
    const float pairs[] = {1, 2, 3, 4};
    const int32_t counts[] = {1, 3, 5};
    const int64_t huge = INT64_MAX;
    for (int i = 0; i < 300000; ++i)
        large[i] = i + 1;
    large[299999] += argc > 1 && strcmp(argv[1], "changed") == 0;
    errno = 5;
    warpline_check("large", large, WARPLINE_DOUBLE, 300000);
    warpline_check("pairs", pairs, WARPLINE_COMPLEX_FLOAT, 2);
    warpline_check("counts", counts, WARPLINE_INT32, 3);
    warpline_check("huge", &huge, WARPLINE_INT64, 1);
    if (argc > 1 && strcmp(argv[1], "unreadable") == 0)
        warpline_check("nowhere", (void*)4096, WARPLINE_DOUBLE, 10);
    printf("%d\n", errno);
    return 0;
}
