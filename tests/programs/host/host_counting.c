// host-counting FILE THREADS makes calls until it is killed, and counts them in FILE. Built with WITH_MPI, each rank
// does so and passes a message around after every few calls. It holds a lock on FILE for as long as it lives.
#include "host_counting.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef WITH_MPI
#include <mpi.h>
#endif

/// So that a late kill does not fill the disk.
static const long mostSteps = 500000;

static struct Counts* counts;

// Each counts when its entry is in the journal.
// clang-format off
static void step0(void) { ++counts[0].steps; }
static void step1(void) { ++counts[1].steps; }
static void step2(void) { ++counts[2].steps; }
// clang-format on

static void (*const steps[CountingWorkers])(void) = {step0, step1, step2};

static void takeSteps(long worker, long count)
{
    while (counts[worker].steps > mostSteps)
        pause();
    while (count-- > 0)
        steps[worker]();
}

#ifdef WITH_MPI
static void work(int workers)
{
    const char* const given = getenv("OMPI_COMM_WORLD_RANK");
    const int rank = atoi(given ? given : getenv("PMI_RANK"));
    takeSteps(rank, 1);
    counts[rank].pid = getpid();
    MPI_Init(NULL, NULL);
    for (int token = 0;; ++counts[rank].exchanges) {
        takeSteps(rank, 100);
        MPI_Sendrecv_replace(&token, 1, MPI_INT, (rank + 1) % workers, 0, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD,
                             MPI_STATUS_IGNORE);
    }
}
#else
static void* workBriefly(void* worker)
{
    takeSteps(*(long*)worker, 1 + counts[*(long*)worker].steps % 3001);
    return NULL;
}

/// Threads come and go, so that a kill also meets journals that are being begun and ended.
static void* startThreads(void* worker)
{
    for (pthread_t thread; pthread_create(&thread, NULL, workBriefly, worker) == 0;)
        pthread_join(thread, NULL);
    abort();
}

static void work(int workers)
{
    static long numbers[CountingWorkers] = {0, 1, 2};
    takeSteps(0, 1);
    counts[0].pid = getpid();
    pthread_t thread;
    for (int worker = 1; worker < workers; ++worker)
        pthread_create(&thread, NULL, startThreads, &numbers[worker]);
    for (;;)
        takeSteps(0, 1000);
}
#endif

int main(int count, char** arguments)
{
    const int file = count == 3 ? open(arguments[1], O_RDWR | O_CLOEXEC) : -1;
    counts = mmap(NULL, CountingWorkers * sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (counts == MAP_FAILED || flock(file, LOCK_SH) != 0)
        return 1;
    work(atoi(arguments[2]));
}
