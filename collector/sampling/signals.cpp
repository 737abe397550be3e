#include "collector/sampling/signals.h"

#include "collector/core/recorder.h"
#include "collector/sampling/thread_timer.h"

#include <dlfcn.h>
#include <sys/signalfd.h>

#include <utility>

namespace warpline::sampling {
namespace {

using SignalAction = struct sigaction;

constinit std::atomic<bool> signalTaken;
SignalAction programsAction;

#define WARPLINE_NEXT(name)                                                                                            \
    [] {                                                                                                               \
        static const auto next = reinterpret_cast<decltype(&::name)>(dlsym(RTLD_NEXT, #name));                         \
        return next;                                                                                                   \
    }()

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

/// A thread that has blocked every signal has a sample pending.
sigset_t withoutSamples(const sigset_t* signals)
{
    sigset_t rest = *signals;
    if (signalTaken)
        sigdelset(&rest, sampleSignal);
    return rest;
}

} // namespace

void takeSampleSignal()
{
    SignalAction action{};
    action.sa_sigaction = onSignal;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    // A handler of the program that jumps away must not do so from inside ours.
    sigfillset(&action.sa_mask);
    signalTaken = sigaction(sampleSignal, &action, &programsAction) == 0;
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
    if (number != sampleSignal || !signalTaken)
        return WARPLINE_NEXT(signal)(number, handler);
    SignalAction action{};
    action.sa_handler = handler;
    return std::exchange(programsAction, action).sa_handler;
}

int sigwait(const sigset_t* signals, int* number)
{
    const sigset_t rest = withoutSamples(signals);
    return WARPLINE_NEXT(sigwait)(&rest, number);
}

int sigwaitinfo(const sigset_t* signals, siginfo_t* details)
{
    const sigset_t rest = withoutSamples(signals);
    return WARPLINE_NEXT(sigwaitinfo)(&rest, details);
}

int sigtimedwait(const sigset_t* signals, siginfo_t* details, const timespec* patience)
{
    const sigset_t rest = withoutSamples(signals);
    return WARPLINE_NEXT(sigtimedwait)(&rest, details, patience);
}

int signalfd(int file, const sigset_t* signals, int flags) noexcept
{
    const sigset_t rest = withoutSamples(signals);
    return WARPLINE_NEXT(signalfd)(file, &rest, flags);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
}
#pragma GCC visibility pop

} // namespace warpline::sampling
