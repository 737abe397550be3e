// Does what its first argument names, with counts that the tests know.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile long ticks;
static jmp_buf landing;

static void tiny(void)
{
    ticks = ticks + 1;
}
static void nap(int milliseconds)
{
    usleep(milliseconds * 1000);
}
static void jump(void)
{
    longjmp(landing, 1);
}
static void approach(void)
{
    jump();
}

static int repeat(long times)
{
    int failures = 0;
    for (long i = 0; i < times; ++i) {
        errno = EDOM;
        tiny();
        failures += errno != EDOM;
    }
    return failures != 0;
}

static void* worker(void* name)
{
    if (name)
        pthread_setname_np(pthread_self(), name);
    repeat(100);
    if (name)
        pthread_exit(NULL);
    return NULL;
}

static void* sleeper(void* unused)
{
    nap(100000);
    return unused;
}

static int threads(void)
{
    pthread_t all[4];
    for (int i = 0; i < 4; ++i)
        pthread_create(&all[i], NULL, i < 3 ? worker : sleeper, i == 0 ? "pack" : NULL);
    pthread_cancel(all[3]);
    for (int i = 0; i < 4; ++i)
        pthread_join(all[i], NULL);
    return 0;
}

static int children(const char* self)
{
    int failures = repeat(1);
    for (int i = 0; i < 2; ++i) {
        const pid_t child = fork();
        if (child == 0 && i == 0)
            _exit(repeat(10));
        if (child == 0)
            execl(self, self, "repeat", "100", NULL);
        int status = 1;
        waitpid(child, &status, 0);
        failures += status;
    }
    return failures + repeat(1);
}

static void onAlarm(int number)
{
    ticks = ticks + number;
}

static int interrupted(void)
{
    signal(SIGALRM, onAlarm);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 50}, {0, 50}}, NULL);
    const int failed = repeat(300000);
    signal(SIGALRM, SIG_IGN);
    return failed;
}

static int jumps(void)
{
    for (volatile int i = 0; i < 50; i = i + 1) {
        if (setjmp(landing) == 0)
            approach();
    }
    return repeat(1);
}

static int plugin(const char* path, const char* function)
{
    void* library = dlopen(path, RTLD_NOW);
    if (!library)
        return 1;
    ((void (*)(void))dlsym(library, function))();
    return dlclose(library);
}

int main(int argc, char** argv)
{
    const char* mode = argc > 1 ? argv[1] : "";
    const long number = argc > 2 ? atol(argv[2]) : 0;
    if (!strcmp(mode, "threads"))
        return threads();
    if (!strcmp(mode, "children"))
        return children(argv[0]);
    if (!strcmp(mode, "signals"))
        return interrupted();
    if (!strcmp(mode, "jumps"))
        return jumps();
    if (!strcmp(mode, "plugins"))
        return plugin(argv[2], "first_plugin") + plugin(argv[3], "second_plugin");
    if (!strcmp(mode, "naps")) {
        for (long i = 0; i < number; ++i)
            nap(20);
        return 0;
    }
    if (!strcmp(mode, "hostile")) {
        closefrom(3);
        if (chdir("/") != 0)
            return 1;
    }
    if (!strcmp(mode, "limited"))
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, 100000});
    const int failed = repeat(number);
    puts("done");
    fflush(stdout);
    if (!strcmp(mode, "hang"))
        nap(100000);
    return failed;
}
