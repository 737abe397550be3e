// With no argument, calls three functions. With a signal's number, counts that signal until SIGRTMAX arrives.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void solve_step(void) { }
void solve_halo(void) { }
void write_output(void) { }

int count_signals(int counted)
{
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, counted);
    sigaddset(&awaited, SIGRTMAX);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    printf("ready %d\n", getpid());

    // Lower numbers are delivered first, so a signal that was doubled is counted before the end.
    int count = 0;
    for (int number = 0; number != SIGRTMAX; number = sigwaitinfo(&awaited, NULL)) {
        if (number == counted)
            printf("got %d\n", ++count);
    }
    return count;
}

int main(int argc, char** argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    alarm(300); // In case a failed test leaves it behind.
    if (argc > 1)
        return count_signals(atoi(argv[1]));
    solve_step();
    solve_halo();
    write_output();
    return 0;
}
