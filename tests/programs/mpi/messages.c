// Rank 0 sends rank 1 one message in each way that there is, and prints how many. Each is as long as its tag.
#include <mpi.h>
#include <stdio.h>

#define WORLD MPI_COMM_WORLD

static char out[256];
static char in[100][256];
static int rank;
static int tag;

static void blockingSends(void)
{
    int (*const sends[])(const void*, int, MPI_Datatype, int, int, MPI_Comm) = {MPI_Send, MPI_Bsend, MPI_Ssend};
    for (int i = 0; i < 3; ++i) {
        ++tag;
        if (rank == 0)
            sends[i](out, tag, MPI_CHAR, 1, tag, WORLD);
        else
            MPI_Recv(in, 256, MPI_CHAR, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
    }
}

static void complete(int way, int count, MPI_Request* requests)
{
    int indices[100];
    int index = 0;
    int flag = 0;
    for (int done = 0, more = 0; done < count; done += more) {
        more = 1;
        if (way == 0) {
            MPI_Wait(&requests[count - 1 - done], MPI_STATUS_IGNORE);
        } else if (way == 1) {
            MPI_Waitany(count, requests, &index, MPI_STATUS_IGNORE);
        } else if (way == 2) {
            MPI_Waitsome(count, requests, &more, indices, MPI_STATUSES_IGNORE);
        } else if (way == 3) {
            MPI_Test(&requests[done], &more, MPI_STATUS_IGNORE);
        } else if (way == 4) {
            MPI_Testany(count, requests, &index, &more, MPI_STATUS_IGNORE);
        } else if (way == 5) {
            MPI_Testsome(count, requests, &more, indices, MPI_STATUSES_IGNORE);
        } else if (way == 6) {
            MPI_Testall(count, requests, &flag, MPI_STATUSES_IGNORE);
            more = flag ? count : 0;
        } else {
            MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
            more = count;
        }
    }
}

static void requestsCompletedInEveryWay(void)
{
    MPI_Request requests[100];
    for (int way = 0; way < 8; ++way) {
        const int count = way == 7 ? 100 : 3;
        for (int i = 0; i < count; ++i) {
            ++tag;
            if (rank == 0)
                (i == 1 ? MPI_Issend : MPI_Isend)(out, tag, MPI_CHAR, 1, tag, WORLD, &requests[i]);
            else
                MPI_Irecv(in[i], 256, MPI_CHAR, 0, MPI_ANY_TAG, WORLD, &requests[i]);
        }
        complete(way, count, requests);
    }
}

/// Returns how many more messages it sent than it used tags.
static int persistent(void)
{
    MPI_Request request;
    ++tag;
    if (rank == 0)
        MPI_Bsend_init(out, tag, MPI_CHAR, 1, tag, WORLD, &request);
    else
        MPI_Recv_init(in, 256, MPI_CHAR, MPI_ANY_SOURCE, tag, WORLD, &request);
    for (int i = 0; i < 3; ++i) {
        i == 0 ? MPI_Start(&request) : MPI_Startall(1, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE); // Inactive.
    MPI_Request_free(&request);
    return 2;
}

static void matchedProbes(void)
{
    MPI_Message first;
    MPI_Message second;
    MPI_Request request;
    tag += 2;
    if (rank == 0) {
        MPI_Send(out, tag - 1, MPI_CHAR, 1, tag - 1, WORLD);
        MPI_Isend(out, tag, MPI_CHAR, 1, tag, WORLD, &request);
        MPI_Request_free(&request);
        return;
    }
    MPI_Mprobe(0, MPI_ANY_TAG, WORLD, &first, MPI_STATUS_IGNORE);
    for (int found = 0; !found;)
        MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &found, &second, MPI_STATUS_IGNORE);
    MPI_Imrecv(in[1], 256, MPI_CHAR, &second, &request);
    MPI_Mrecv(in[0], 256, MPI_CHAR, &first, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void exchanges(void)
{
    const int to = rank == 0 ? 1 : MPI_PROC_NULL;
    const int from = rank == 1 ? 0 : MPI_PROC_NULL;
    ++tag;
    MPI_Sendrecv(out, tag, MPI_CHAR, to, tag, in, 256, MPI_CHAR, from, tag, WORLD, MPI_STATUS_IGNORE);
    ++tag;
    MPI_Sendrecv_replace(in, tag, MPI_CHAR, to, tag, from, tag, WORLD, MPI_STATUS_IGNORE);
#if MPI_VERSION >= 4
    ++tag;
    MPI_Send_c(out, tag, MPI_CHAR, to, tag, WORLD);
    MPI_Recv_c(in, 256, MPI_CHAR, from, tag, WORLD, MPI_STATUS_IGNORE);
#endif
}

static void readySend(void)
{
    MPI_Request request = MPI_REQUEST_NULL;
    ++tag;
    if (rank == 1)
        MPI_Irecv(in, 256, MPI_CHAR, 0, tag, WORLD, &request);
    MPI_Barrier(WORLD);
    if (rank == 0)
        MPI_Rsend(out, tag, MPI_CHAR, 1, tag, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void noMessages(void)
{
    MPI_Request requests[3];
    MPI_Irecv(in[0], 1, MPI_CHAR, MPI_ANY_SOURCE, 999, WORLD, &requests[0]);
    MPI_Cancel(&requests[0]);
    MPI_Irecv(in[1], 1, MPI_CHAR, MPI_PROC_NULL, 0, WORLD, &requests[1]);
    MPI_Isend(out, 1, MPI_CHAR, MPI_PROC_NULL, 0, WORLD, &requests[2]);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    if (MPI_Send(out, 1, MPI_CHAR, 77, 0, WORLD) == MPI_SUCCESS)
        MPI_Abort(WORLD, 1);
}

int main(int argc, char** argv)
{
    static char attached[1 << 14];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Buffer_attach(attached, sizeof attached);
    blockingSends();
    requestsCompletedInEveryWay();
    const int repeats = persistent();
    matchedProbes();
    exchanges();
    readySend();
    noMessages();
    if (rank == 0)
        printf("%d\n", tag + repeats);
    return MPI_Finalize();
}
