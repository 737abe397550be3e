// Checks under difficulties. The argument is "fork", "swapped", "descriptors" or "killed".
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <warpline/check.h>

static atomic_int done;
static const double one = 1;

static void* checkAllTheTime(void* unused)
{
    while (!done)
        warpline_check("thread", &one, WARPLINE_DOUBLE, 1);
    return unused;
}

static int checkInAChild(int withoutDescriptors)
{
    int status = 0;
    if (fork() == 0) {
        alarm(20);
        if (withoutDescriptors)
            setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
        warpline_check("child", &one, WARPLINE_DOUBLE, 1);
        _exit(0);
    }
    wait(&status);
    return status != 0;
}

int main(int argc, char** argv)
{
    const char* trouble = argc > 1 ? argv[1] : "";
    int failures = 0;
    warpline_check("first", &one, WARPLINE_DOUBLE, 1);
    if (strcmp(trouble, "fork") == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, checkAllTheTime, NULL);
        for (int i = 0; i < 100; ++i)
            failures += checkInAChild(0);
        done = 1;
        pthread_join(thread, NULL);
    }
    if (strcmp(trouble, "swapped") == 0)
        warpline_check("swapped", &one, 100, WARPLINE_DOUBLE);
    if (strcmp(trouble, "descriptors") == 0)
        failures += checkInAChild(1);
    if (strcmp(trouble, "killed") == 0)
        raise(SIGKILL);
    return failures;
}
