// Three ranks: collectives on the world, then one message from world rank 2 to world rank 0 on each of eight
// communicators, in which they have other ranks.
#include <mpi.h>
#include <stddef.h>

#define WORLD MPI_COMM_WORLD

static int rank;

static void collectives(void)
{
    int out[3] = {0};
    int in[3];
    const int ones[3] = {1, 1, 1};
    const int places[3] = {0, 1, 2};
    const int offsets[3] = {0, 4, 8};
    const MPI_Datatype types[3] = {MPI_INT, MPI_INT, MPI_INT};
    MPI_Request requests[2];
    MPI_Barrier(WORLD);
    MPI_Bcast(out, 2, MPI_INT, 1, WORLD);
    MPI_Gather(rank == 0 ? MPI_IN_PLACE : out, 1, rank == 0 ? MPI_DATATYPE_NULL : MPI_INT, in, 1, MPI_INT, 0, WORLD);
    MPI_Gatherv(out, 1, MPI_INT, in, rank == 0 ? ones : NULL, rank == 0 ? places : NULL, MPI_INT, 0, WORLD);
    MPI_Scatter(out, 1, MPI_INT, in, 1, MPI_INT, 0, WORLD);
    MPI_Scatterv(out, ones, places, MPI_INT, in, 1, MPI_INT, 0, WORLD);
    MPI_Allgather(out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
    MPI_Allgatherv(out, 1, MPI_INT, in, ones, places, MPI_INT, WORLD);
    MPI_Alltoall(out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
    MPI_Alltoallv(out, ones, places, MPI_INT, in, ones, places, MPI_INT, WORLD);
    MPI_Alltoallw(out, ones, offsets, types, in, ones, offsets, types, WORLD);
    MPI_Reduce(out, in, 1, MPI_INT, MPI_SUM, 2, WORLD);
    MPI_Reduce_scatter(out, in, ones, MPI_INT, MPI_SUM, WORLD);
    MPI_Reduce_scatter_block(out, in, 1, MPI_INT, MPI_SUM, WORLD);
    MPI_Scan(out, in, 1, MPI_INT, MPI_SUM, WORLD);
    MPI_Exscan(out, in, 1, MPI_INT, MPI_SUM, WORLD);
#if MPI_VERSION >= 4
    MPI_Allreduce_init(out, in, 3, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Start(&requests[0]);
#else
    MPI_Iallreduce(out, in, 3, MPI_INT, MPI_SUM, WORLD, &requests[0]);
#endif
    MPI_Ibarrier(WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void sendOn(MPI_Comm communicator, const char* name, int destination)
{
    char byte = 0;
    if (communicator == MPI_COMM_NULL)
        return;
    MPI_Comm_set_name(communicator, name);
    if (rank == 2)
        MPI_Send(&byte, 1, MPI_CHAR, destination, 0, communicator);
    else if (rank == 0)
        MPI_Recv(&byte, 1, MPI_CHAR, MPI_ANY_SOURCE, 0, communicator, MPI_STATUS_IGNORE);
}

static void communicators(void)
{
    MPI_Comm made;
    MPI_Comm_dup(WORLD, &made);
    sendOn(made, "dup", 0);
    MPI_Comm_free(&made);

    MPI_Request request;
    MPI_Comm_idup(WORLD, &made, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    sendOn(made, "idup", 0);

    MPI_Comm_split(WORLD, 0, -rank, &made);
    sendOn(made, "split", 2);

    MPI_Group everyone;
    MPI_Group ends;
    MPI_Comm_group(WORLD, &everyone);
    MPI_Group_incl(everyone, 2, (int[]){2, 0}, &ends);
    MPI_Comm_create(WORLD, ends, &made);
    sendOn(made, "create", 1);
    if (rank != 1) {
        MPI_Comm_create_group(WORLD, ends, 0, &made);
        sendOn(made, "group", 1);
    }

    int neighbours[2];
    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){1}, 0, &made);
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, neighbours, 1, MPI_INT, made);
    sendOn(made, "cart", 0);

    MPI_Comm side;
    MPI_Comm inter;
    MPI_Comm_split(WORLD, rank == 2, -rank, &side);
    MPI_Intercomm_create(side, 0, WORLD, rank == 2 ? 1 : 2, 5, &inter);
    sendOn(inter, "inter", 1);
    MPI_Bcast(neighbours, 1, MPI_INT, rank == 0 ? MPI_ROOT : rank == 1 ? MPI_PROC_NULL : 1, inter);
    MPI_Reduce_scatter_block((int[]){0, 0}, neighbours, rank == 2 ? 2 : 1, MPI_INT, MPI_SUM, inter);
    MPI_Intercomm_merge(inter, rank != 2, &made);
    sendOn(made, "merge", 2);
}

int main(int argc, char** argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    collectives();
    communicators();
    return MPI_Finalize();
}
