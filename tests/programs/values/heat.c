// The heat equation on a rod, split among ranks. "plant" spoils one element of one step on rank 1, and "reverse" adds
// the energy up in another order. docs/values.md walks through it.
#include <mpi.h>
#include <string.h>
#include <warpline/check.h>

enum { cells = 1000, steps = 20 };
static double field[cells + 2], next[cells + 2];

static void exchange(int rank, int ranks)
{
    const int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    const int right = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    MPI_Sendrecv(field + 1, 1, MPI_DOUBLE, left, 0, field + cells + 1, 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(field + cells, 1, MPI_DOUBLE, right, 1, field, 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

int main(int argc, char** argv)
{
    int rank = 0;
    int ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const char* change = argc > 1 ? argv[1] : "";
    for (int i = 1; i <= cells; ++i)
        field[i] = 1.0 / (1 + (rank * cells + i) % 37);

    for (int step = 1; step <= steps; ++step) {
        exchange(rank, ranks);
        for (int i = 1; i <= cells; ++i)
            next[i] = field[i] + 0.25 * (field[i - 1] - 2 * field[i] + field[i + 1]);
        memcpy(field + 1, next + 1, cells * sizeof(double));
        if (strcmp(change, "plant") == 0 && rank == 1 && step == 7)
            field[1 + 2] += 1e-6;
        warpline_check("field", field + 1, WARPLINE_DOUBLE, cells);

        double energy = 0;
        for (int i = 1; i <= cells; ++i)
            energy += field[strcmp(change, "reverse") == 0 ? cells + 1 - i : i];
        MPI_Allreduce(MPI_IN_PLACE, &energy, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        warpline_check("energy", &energy, WARPLINE_DOUBLE, 1);
    }
    return MPI_Finalize();
}
