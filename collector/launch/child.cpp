#include "collector/launch/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace warpline::launch {
namespace {

/// Returns only if that fails, with errno set.
void becomeProgram(const Injection& injection, const HeldSignals& signals)
{
    for (const auto& [name, value] : injection.variables) {
        if (value.empty())
            unsetenv(name.c_str());
        else
            setenv(name.c_str(), value.c_str(), 1);
    }
    std::vector<char*> arguments(injection.command.size() + 1);
    std::ranges::transform(injection.command, arguments.begin(),
                           [](const std::string& word) { return const_cast<char*>(word.c_str()); });
    std::signal(SIGCHLD, signals.inheritedChildHandler);
    sigprocmask(SIG_SETMASK, &signals.inheritedMask, nullptr);
    execvp(arguments[0], arguments.data());
}

} // namespace

HeldSignals::HeldSignals()
    : inheritedChildHandler(std::signal(SIGCHLD, SIG_DFL)) // If it is ignored, there is no status to wait for.
{
    // The signals of job control are left alone, so that the shell sees us stop with the program.
    sigemptyset(&held);
    for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE, SIGXCPU, SIGXFSZ,
                             SIGABRT, SIGVTALRM, SIGPROF, SIGURG, SIGPWR, SIGCHLD})
        sigaddset(&held, number);
    for (int number = SIGRTMIN; number <= SIGRTMAX; ++number)
        sigaddset(&held, number);
    sigprocmask(SIG_BLOCK, &held, &inheritedMask);
}

Child::Child(const Injection& injection, const HeldSignals& signals)
    : m_signals(signals)
{
    std::array<int, 2> failure{};
    if (pipe2(failure.data(), O_CLOEXEC) != 0 || (m_pid = fork()) < 0)
        throw CannotStart(injection.command[0], errno);
    int error = 0;
    if (m_pid == 0) {
        becomeProgram(injection, signals);
        error = errno;
        _exit(write(failure[1], &error, sizeof error) > 0 ? 127 : 126);
    }
    close(failure[1]);
    const bool failed = read(failure[0], &error, sizeof error) > 0;
    close(failure[0]);
    if (failed) {
        waitpid(m_pid, nullptr, 0);
        throw CannotStart(injection.command[0], error);
    }
}

int Child::wait(const std::function<void()>& tick)
{
    constexpr timespec interval{0, 200'000'000};
    int status = 0;
    while (waitpid(m_pid, &status, WNOHANG) == 0) {
        siginfo_t signal{};
        const int number = sigtimedwait(&m_signals.held, &signal, &interval);
        m_terminated |= number == SIGTERM;
        // A write of ours that fails raises SIGPIPE or SIGXFSZ in our own name.
        if (number > 0 && number != SIGCHLD && signal.si_pid != getpid()) {
            if (!m_witness.wasSentToGroup(signal) || getpgid(m_pid) != getpgrp())
                kill(m_pid, number);
        }
        tick();
    }
    sigset_t pending;
    sigpending(&pending);
    m_terminated |= sigismember(&pending, SIGTERM) == 1;
    return status;
}

int endLike(int waitStatus)
{
    if (!WIFSIGNALED(waitStatus))
        return WEXITSTATUS(waitStatus);
    const int number = WTERMSIG(waitStatus);
    prctl(PR_SET_DUMPABLE, 0); // Our core file would replace the program's.
    std::signal(number, SIG_DFL);
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, number);
    sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
    raise(number);
    return 128 + number;
}

} // namespace warpline::launch
