// Forks and ends processes in the way that its first argument names.
#define _GNU_SOURCE
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static sem_t holding;
static sem_t forked;

static int holdLoaderLock(struct dl_phdr_info* module, size_t size, void* data)
{
    sem_post(&holding);
    sem_wait(&forked);
    return module || size || data;
}

static void* walkModules(void* unused)
{
    dl_iterate_phdr(holdLoaderLock, NULL);
    return unused;
}

static void firstCalledInChild(void) { }

static int forkUnderLoaderLock(void)
{
    pthread_t walker;
    sem_init(&holding, 0, 0);
    sem_init(&forked, 0, 0);
    pthread_create(&walker, NULL, walkModules, NULL);
    sem_wait(&holding);
    if (fork() == 0) {
        alarm(60);
        firstCalledInChild();
        _exit(0);
    }
    sem_post(&forked);
    pthread_join(walker, NULL);
    int status = 1;
    wait(&status);
    return status != 0;
}

static int endWorkerWith(const char* self, const char* signalNumber)
{
    if (fork() == 0)
        execl(self, self, "raise", signalNumber, NULL);
    return wait(NULL) < 0;
}

int main(int argc, char** argv)
{
    const char* mode = argc > 1 ? argv[1] : "";
    if (!strcmp(mode, "locked"))
        return forkUnderLoaderLock();
    if (!strcmp(mode, "worker"))
        return endWorkerWith(argv[0], argv[2]);
    if (!strcmp(mode, "raise")) {
        signal(atoi(argv[2]), SIG_DFL);
        return raise(atoi(argv[2]));
    }
    if (!strcmp(mode, "daemon"))
        return daemon(1, 1);
    quick_exit(0);
}
