// OpenMP constructs with known counts, on three threads. The tests know the lines of some.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// GCC's omp.h is not one that clang-tidy can read. No runtime's lock is larger than this.
typedef long Lock[8];
int omp_get_thread_num(void);
void omp_init_lock(Lock lock);
void omp_set_lock(Lock lock);
int omp_test_lock(Lock lock);
void omp_unset_lock(Lock lock);

static long total;

static void step(Lock lock)
{
#pragma omp parallel num_threads(3) // line 20
    {
#pragma omp for schedule(dynamic)
        for (int i = 0; i < 6; ++i) {
#pragma omp critical
            total += i;
        }
        omp_set_lock(lock);
        ++total;
        omp_unset_lock(lock);
#pragma omp barrier // line 30
#pragma omp single
        {
            for (int i = 0; i < 4; ++i) {
#pragma omp task
                __atomic_add_fetch(&total, 1, __ATOMIC_RELAXED);
            }
#pragma omp taskwait
        }
    }
}

static void count(void)
{
    Lock lock;
    omp_init_lock(lock);
    for (int i = 0; i < 5; ++i)
        step(lock);
    omp_set_lock(lock);
#pragma omp parallel num_threads(2) reduction(+ : total)
    total += omp_get_thread_num() == 1 ? omp_test_lock(lock) : 0;
    omp_unset_lock(lock);
}

/// One thread is 60 ms late, and then the program is serial for 400 ms.
static void wait(void)
{
#pragma omp parallel num_threads(3)
    usleep(omp_get_thread_num() == 2 ? 60000 : 0);
    usleep(400000);
}

static void nest(void)
{
#pragma omp parallel num_threads(2)
    for (int i = 0; i < 20; ++i) {
#pragma omp parallel num_threads(2) reduction(task, + : total)
        {
#pragma omp task in_reduction(+ : total)
            total += 0;
        }
    }
}

static void spawn(void)
{
#pragma omp parallel num_threads(1)
    for (int i = 0; i < 1000; ++i) {
#pragma omp task
        if (++total == 1000)
            usleep(20000);
    }
}

/// For the benchmark: prints the nanoseconds that an empty region takes.
static void timeRegions(int threads)
{
    enum { regions = 200000 };
    struct timespec start;
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = 0; i < regions; ++i) {
#pragma omp parallel num_threads(threads)
        __asm__ volatile("");
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    total = ((end.tv_sec - start.tv_sec) * 1000000000L + end.tv_nsec - start.tv_nsec) / regions;
}

int main(int argc, char** argv)
{
    const char* scenario = argc > 1 ? argv[1] : "";
    if (strcmp(scenario, "wait") == 0)
        wait();
    else if (strcmp(scenario, "nest") == 0)
        nest();
    else if (strcmp(scenario, "spawn") == 0)
        spawn();
    else if (strcmp(scenario, "time") == 0)
        timeRegions(argc > 2 ? atoi(argv[2]) : 1);
    else
        count();
    printf("%ld\n", total);
    return 0;
}
