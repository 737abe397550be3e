// Preloaded, it makes Open MPI or MPICH grant MPI_THREAD_SINGLE, which is 0 in both.

// Weak, since `warpline` loads this too, and has no MPI.
__attribute__((weak)) int PMPI_Init_thread(int* argc, char*** argv, int required, int* provided);

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided)
{
    (void)required;
    return PMPI_Init_thread(argc, argv, 0, provided);
}
