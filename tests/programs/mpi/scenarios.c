// Runs that are out of the ordinary. The first argument names one.
#include <dlfcn.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

static int rank;
static char bytes[64];

/// Ten messages each way between ranks 0 and 1, and a barrier.
static void pingPong(void)
{
    for (int i = 0; i < 20 && rank < 2; ++i) {
        if (i % 2 == rank)
            MPI_Send(bytes, 1, MPI_CHAR, 1 - rank, 0, WORLD);
        else
            MPI_Recv(bytes, 1, MPI_CHAR, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(WORLD);
}

/// Rank 1 dies while rank 0 is in a send to it.
static void die(int aborts)
{
    pingPong();
    if (rank == 0)
        MPI_Ssend(bytes, 1, MPI_CHAR, 1, 7, WORLD);
    MPI_Probe(0, 7, WORLD, MPI_STATUS_IGNORE);
    if (aborts)
        MPI_Abort(WORLD, 3);
    raise(SIGKILL);
}

/// 200 messages to itself, on a communicator of the thread's own.
static void* talk(void* communicator)
{
    char in;
    MPI_Request requests[2];
    for (int i = 0; i < 200; ++i) {
        MPI_Irecv(&in, 1, MPI_CHAR, 0, 0, *(MPI_Comm*)communicator, &requests[0]);
        MPI_Isend(bytes, 1, MPI_CHAR, 0, 0, *(MPI_Comm*)communicator, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    return NULL;
}

static void threads(void)
{
    pthread_t all[4];
    MPI_Comm communicators[4];
    for (int i = 0; i < 4; ++i)
        MPI_Comm_dup(MPI_COMM_SELF, &communicators[i]);
    for (int i = 0; i < 4; ++i)
        pthread_create(&all[i], NULL, talk, &communicators[i]);
    for (int i = 0; i < 4; ++i)
        pthread_join(all[i], NULL);
}

/// Sleeps until just after the instant in `variable`, and says so if that has passed.
static void sleepPast(const char* variable)
{
    const long long instant = atoll(getenv(variable));
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    const long long left = instant - (time.tv_sec * 1000000000LL + time.tv_nsec);
    if (left < 0)
        puts("late");
    else
        usleep(left / 1000 + 20000);
}

static void sendLengths(int first, int last)
{
    for (int length = first; length <= last && rank == 0; ++length)
        MPI_Send(bytes, length, MPI_CHAR, 1, 0, WORLD);
}

static void receiveSome(int count)
{
    for (int i = 0; i < count && rank == 1; ++i)
        MPI_Recv(bytes, 64, MPI_CHAR, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
}

/// The n-th message is n bytes long. Only 6, 7 and 9 have both ends inside the recorded stretch.
static void straddle(void)
{
    char early[64];
    char late[64];
    MPI_Request requests[3] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    sendLengths(1, 5);
    receiveSome(2);
    if (rank == 1)
        MPI_Irecv(early, 64, MPI_CHAR, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[0]);
    else
        MPI_Ibarrier(WORLD, &requests[2]);

    sleepPast("WARPLINE_FROM_NS");
    if (rank == 1)
        MPI_Ibarrier(WORLD, &requests[2]);
    sendLengths(6, 11);
    receiveSome(4);
    if (rank == 1)
        MPI_Irecv(late, 64, MPI_CHAR, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[1]);
    receiveSome(1);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[2], MPI_STATUS_IGNORE);
    MPI_Bcast(bytes, 1, MPI_CHAR, 0, WORLD);

    sleepPast("WARPLINE_TO_NS");
    sendLengths(12, 12);
    receiveSome(3);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
}

/// Two broadcasts, one of them from what the mock driver calls device memory.
static void deviceBuffer(const char* driver)
{
    void* memory = dlsym(dlopen(driver, RTLD_NOW), "deviceMemory");
    MPI_Bcast(bytes, 1, MPI_CHAR, 0, WORLD);
    MPI_Bcast(memory, 1, MPI_CHAR, 0, WORLD);
}

/// Far more than a small size cap holds. Lengths differ, so that a wrong pairing shows.
static void flood(void)
{
    for (int i = 0; i < 1000; ++i) {
        sendLengths(1, 61);
        receiveSome(61);
    }
}

int main(int argc, char** argv)
{
    const char* name = argv[1];
    int provided;
    MPI_Init_thread(&argc, &argv, strcmp(name, "threads") ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(WORLD, &rank);
    if (!strcmp(name, "abort") || !strcmp(name, "kill"))
        die(!strcmp(name, "abort"));
    else if (!strcmp(name, "threads"))
        threads();
    else if (!strcmp(name, "straddle"))
        straddle();
    else if (!strcmp(name, "device"))
        deviceBuffer(argv[2]);
    else if (!strcmp(name, "flood"))
        flood();
    else
        pingPong();
    return MPI_Finalize();
}
