// Functions that touch known numbers of fresh pages, on two threads.
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

__attribute__((no_instrument_function)) static void touch(long pages)
{
    const long size = sysconf(_SC_PAGESIZE);
    volatile char* memory = mmap(NULL, pages * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void*)memory, pages * size, MADV_NOHUGEPAGE);
    for (long page = 0; page < pages; ++page)
        memory[page * size] = 1;
}

static void inner(void)
{
    touch(1000);
}

static void outer(void)
{
    touch(500);
    inner();
    inner();
}

static void* worker(void* unused)
{
    touch(3000);
    return unused;
}

/// Closes descriptors that it does not know, as a daemon does, and prints where it then is in a file of its own.
static void closeAll(const char* file)
{
    for (int descriptor = 3; descriptor < 64; ++descriptor)
        close(descriptor);
    const int own = open(file, O_RDONLY);
    inner();
    printf("%ld\n", (long)lseek(own, 0, SEEK_CUR));
}

int main(int argc, char** argv)
{
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    pthread_join(thread, NULL);
    outer();
    if (argc > 1)
        closeAll(argv[0]);
    return 0;
}
