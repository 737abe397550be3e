// Links no MPI, but looks for one. Given a library, it then loads that privately and calls it.
#include <dlfcn.h>
#include <stdio.h>

int MPI_Init(int*, char***) __attribute__((weak));
int MPI_Initialized(int*) __attribute__((weak));
int MPI_Sendrecv(long, long, long, long, long, long, long, long, long, long, long, long) __attribute__((weak));

int main(int argc, char** argv)
{
    int initialised = 0;
    if (MPI_Init) {
        MPI_Initialized(&initialised);
        initialised |= MPI_Init(&argc, &argv) == 0;
    }
    printf("initialised %d\n", initialised);
    if (argc > 1 && dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) && MPI_Init && MPI_Init(&argc, &argv) == 0)
        printf("result %d\n", MPI_Sendrecv(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12L << 40));
    return 0;
}
