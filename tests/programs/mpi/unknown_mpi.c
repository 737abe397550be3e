// An MPI of another make, whose results show whether the arguments arrived whole.
#include <string.h>

int PMPI_Get_library_version(char* text, int* length)
{
    *length = (int)strlen(strcpy(text, "Homespun MPI 1.0"));
    return 0;
}

int MPI_Init(int* argc, char*** argv)
{
    return argc && argv ? 0 : 1;
}

int MPI_Sendrecv(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l)
{
    return (int)((a + b + c + d + e + f + g + h + i + j + k) * 100 + (l >> 40));
}
