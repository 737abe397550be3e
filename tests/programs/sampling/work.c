// An optimised program whose functions compute for known shares of its time. The tests know some of its lines.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))
static volatile double sink;
static volatile sig_atomic_t caught;

__attribute__((always_inline)) static inline void spin(long rounds)
{
    double sum = 1;
    for (long i = 0; i < rounds; ++i)
        sum = sum * 1.0000001 + 1e-9; // line 21
    sink = sum;
}

KEPT static void heavy(long rounds)
{
    spin(3 * rounds);
}

KEPT static void light(long rounds)
{
    spin(rounds + 1);
}

KEPT static void solve(long rounds)
{
    heavy(rounds);
    light(rounds);
    sink = 0;
}

static void* worker(void* unused)
{
    light(20000000);
    sink = 0;
    return unused;
}

/// Short stretches of work between recorded calls.
KEPT static void alternate(void)
{
    for (int i = 0; i < 4000; ++i) {
        solve(12000);
        waitpid(-1, NULL, 0);
    }
}

/// Its unwind table lies, as those of hand-written kernels do: the return address seems to be 1, and so does rbp.
long crooked(long rounds);
__asm__(".text\n.type crooked, @function\ncrooked: .cfi_startproc\n"
        "push %rbp\nmov $1, %rbp\npush %rbp\n1: dec %rdi\njnz 1b\npop %rbp\npop %rbp\nret\n"
        ".cfi_endproc\n.size crooked, .-crooked");

static void onSignal(int number)
{
    caught += number == SIGURG;
}

/// Prints what samples could disturb.
static void useSignals(void)
{
    signal(SIGURG, onSignal);
    int interrupted = 0;
    for (int i = 0; i < 30; ++i) {
        light(500000);
        interrupted += usleep(1000) != 0;
    }
    raise(SIGURG);
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    light(10000000);
    const struct timespec none = {0, 0};
    const int pending = sigtimedwait(&all, NULL, &none);
    sigemptyset(&all);
    printf("%d %d %d %d %d\n", interrupted, (int)caught, pending, pselect(0, NULL, NULL, NULL, &none, &all), dup(0));
}

static void computeAside(void)
{
    light(20000000);
}

/// On a coroutine's stack that has no room for a signal, and then in a forked child.
static void useTightPlaces(void)
{
    static ucontext_t caller;
    static ucontext_t callee;
    char* stack = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(stack, 4096, PROT_NONE);
    getcontext(&callee);
    callee.uc_stack = (stack_t){stack + 4096, 0, 1024};
    callee.uc_link = &caller;
    makecontext(&callee, computeAside, 0);
    swapcontext(&caller, &callee);
    if (fork() == 0) {
        heavy(10000000);
        _exit(0);
    }
    wait(NULL);
}

int main(int argc, char** argv)
{
    const char* scenario = argc > 1 ? argv[1] : "";
    if (strcmp(scenario, "alternate") == 0) {
        alternate();
    } else if (strcmp(scenario, "signals") == 0) {
        useSignals();
    } else if (strcmp(scenario, "tight") == 0) {
        useTightPlaces();
    } else if (strcmp(scenario, "crooked") == 0) {
        crooked(300000000);
    } else if (strcmp(scenario, "time") == 0) {
        struct timespec start;
        struct timespec end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        solve(100000000);
        clock_gettime(CLOCK_MONOTONIC, &end);
        printf("%ld\n", (end.tv_sec - start.tv_sec) * 1000000000L + end.tv_nsec - start.tv_nsec);
    } else {
        pthread_t thread;
        pthread_create(&thread, NULL, worker, NULL);
        pthread_join(thread, NULL);
        solve(30000000);
        usleep(200000);
    }
    return 0;
}
