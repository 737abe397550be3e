#include "collector/sampling/signals.h"

#include "collector/core/recorder.h"
#include "collector/core/stand_in.h"
#include "collector/sampling/thread_timer.h"

#include <sys/mman.h>

#include <utility>

namespace warpline::sampling {
namespace {

using SignalAction = struct sigaction;

constinit std::atomic<bool> signalTaken;
SignalAction programsAction;

void onSignal(int number, siginfo_t* signal, void* context)
{
    if (ThreadTimer::sent(*signal))
        return collector::observe({collector::now(), 0, static_cast<const ucontext_t*>(context)});
    const SignalAction action = programsAction;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN)
        return;
    if (action.sa_flags & SA_RESETHAND)
        programsAction = {};
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, signal, context);
    else
        action.sa_handler(number);
}

/// A sample that is held back would make the thread seem asleep, and would later interrupt a wait that unblocks it.
template <class Change>
int changeMask(Change change, int how, const sigset_t* signals, sigset_t* previous)
{
    if (!signals || how == SIG_UNBLOCK || !signalTaken)
        return change(how, signals, previous);
    sigset_t rest = *signals;
    sigdelset(&rest, sampleSignal);
    return change(how, &rest, previous);
}

template <class Set>
sighandler_t setHandler(Set set, int number, sighandler_t handler, int flags)
{
    if (number != sampleSignal || !signalTaken)
        return set(number, handler);
    SignalAction action{};
    action.sa_handler = handler;
    action.sa_flags = flags;
    return std::exchange(programsAction, action).sa_handler;
}

constexpr std::size_t signalStackBytes = 256 << 10;

} // namespace

void takeSampleSignal()
{
    SignalAction action{};
    action.sa_sigaction = onSignal;
    action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
    // A handler of the program that jumps away must not do so from inside ours.
    sigfillset(&action.sa_mask);
    signalTaken = sigaction(sampleSignal, &action, &programsAction) == 0;
}

SignalStack::SignalStack()
{
    sigset_t samples;
    sigemptyset(&samples);
    sigaddset(&samples, sampleSignal);
    pthread_sigmask(SIG_UNBLOCK, &samples, nullptr);
    if (stack_t present{}; sigaltstack(nullptr, &present) != 0 || !(present.ss_flags & SS_DISABLE))
        return;
    void* const memory = mmap(nullptr, signalStackBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return;
    m_memory = memory;
    const stack_t stack{memory, 0, signalStackBytes};
    sigaltstack(&stack, nullptr);
}

SignalStack::~SignalStack()
{
    const stack_t none{nullptr, SS_DISABLE, 0};
    stack_t present{};
    if (m_memory && sigaltstack(nullptr, &present) == 0
        && (present.ss_sp != m_memory || sigaltstack(&none, nullptr) == 0))
        munmap(m_memory, signalStackBytes);
}

#pragma GCC visibility push(default)
extern "C" {

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int sigaction(int number, const SignalAction* action, SignalAction* previous) noexcept
{
    if (number != sampleSignal || !signalTaken)
        return WARPLINE_NEXT(sigaction)(number, action, previous);
    const SignalAction before = action ? std::exchange(programsAction, *action) : programsAction;
    if (previous)
        *previous = before;
    return 0;
}

sighandler_t signal(int number, sighandler_t handler) noexcept
{
    return setHandler(WARPLINE_NEXT(signal), number, handler, 0);
}

/// What signal() is in strict C.
sighandler_t __sysv_signal(int number, sighandler_t handler) noexcept
{
    return setHandler(WARPLINE_NEXT(__sysv_signal), number, handler, static_cast<int>(SA_RESETHAND));
}

int sigprocmask(int how, const sigset_t* signals, sigset_t* previous) noexcept
{
    return changeMask(WARPLINE_NEXT(sigprocmask), how, signals, previous);
}

int pthread_sigmask(int how, const sigset_t* signals, sigset_t* previous) noexcept
{
    return changeMask(WARPLINE_NEXT(pthread_sigmask), how, signals, previous);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
}
#pragma GCC visibility pop

} // namespace warpline::sampling
