// Slow runs with a known cause: `faults NAME planted|mended`. Work is sleep, so that a loaded machine does not upset
// it.
#include <mpi.h>
#include <string.h>
#include <time.h>

#define WORLD MPI_COMM_WORLD
#define UNRECORDED __attribute__((no_instrument_function))

enum { steps = 6, unit = 60 };

static int rank;
static int size;
static int planted;
static int value;

UNRECORDED static void sleepFor(int milliseconds)
{
    const struct timespec time = {0, milliseconds * 1000000L};
    nanosleep(&time, NULL);
}

void assemble(int milliseconds)
{
    sleepFor(milliseconds);
}

void solve(int milliseconds)
{
    sleepFor(milliseconds);
}

/// The heavy rank has three times the work of another. Mended, all share it.
UNRECORDED static void solveShare(int heavy)
{
    assemble(unit / 4);
    solve(planted ? (rank == heavy ? 3 * unit : unit) : unit * (size + 2) / size);
}

UNRECORDED static void exchangeWithNeighbours(void)
{
    int received;
    MPI_Sendrecv(&value, 1, MPI_INT, (rank + 1) % size, 0, &received, 1, MPI_INT, (rank + size - 1) % size, 0, WORLD,
                 MPI_STATUS_IGNORE);
}

/// Rank 0 has the value from the start, yet sends it only after its own work.
UNRECORDED static void sendLate(void)
{
    if (rank == 0 && planted)
        solve(2 * unit);
    for (int to = 1; rank == 0 && to < size; ++to)
        MPI_Send(&value, 1, MPI_INT, to, 0, WORLD);
    if (rank != 0)
        MPI_Recv(&value, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    if (rank != 0 || !planted)
        solve(2 * unit);
}

/// Rank 0 takes the others' values only after its own work, and they cannot go on until it has.
UNRECORDED static void receiveLate(void)
{
    if (rank == 0 && planted)
        solve(2 * unit);
    for (int from = 1; rank == 0 && from < size; ++from)
        MPI_Recv(&value, 1, MPI_INT, from, 0, WORLD, MPI_STATUS_IGNORE);
    if (rank != 0)
        MPI_Ssend(&value, 1, MPI_INT, 0, 0, WORLD);
    if (rank != 0 || !planted)
        solve(2 * unit);
}

int main(int argc, char** argv)
{
    if (argc != 3)
        return 2;
    const char* fault = argv[1];
    planted = strcmp(argv[2], "planted") == 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    for (int step = 0; step < steps; ++step) {
        if (strcmp(fault, "late-sender") == 0)
            sendLate();
        else if (strcmp(fault, "late-receiver") == 0)
            receiveLate();
        else
            solveShare(strcmp(fault, "moving") == 0 ? step % size : 1);
        if (strcmp(fault, "overloaded-neighbour") == 0)
            exchangeWithNeighbours();
        else
            MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, WORLD);
    }
    return MPI_Finalize();
}
