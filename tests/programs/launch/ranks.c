// Ranks that meet at two barriers. With `exit`, `abort` or `crash`, rank 1 does that instead of coming to the second.
#include <mpi.h>
#include <signal.h>
#include <string.h>

int main(int argc, char** argv)
{
    MPI_Init(&argc, &argv);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD);
    if (argc > 1 && rank == 1) {
        if (strcmp(argv[1], "abort") == 0)
            MPI_Abort(MPI_COMM_WORLD, 3);
        if (strcmp(argv[1], "crash") == 0)
            raise(SIGKILL);
        return 3;
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
