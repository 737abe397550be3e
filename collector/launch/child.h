// Runs the command as if the shell had started it: the same descriptors, process group, signal mask and dispositions.
#pragma once

#include "collector/launch/group_witness.h"
#include "collector/launch/injection.h"

#include <functional>

namespace warpline::launch {

/// Blocks, for good, the signals that are passed on to the program, and remembers the state that it must inherit.
struct HeldSignals {
    HeldSignals();

    sigset_t held{};
    sigset_t inheritedMask{};
    sighandler_t inheritedChildHandler;
};

class Child {
public:
    /// Throws CannotStart.
    Child(const Injection& injection, const HeldSignals& signals);

    pid_t pid() const { return m_pid; }

    /// Passes signals on and calls `tick` about every 200 ms, until the program ends. Returns its wait status.
    int wait(const std::function<void()>& tick);

    bool wasTerminated() const { return m_terminated; } ///< Whether SIGTERM came while it ran.

private:
    const HeldSignals& m_signals;
    GroupWitness m_witness;
    pid_t m_pid = 0;
    bool m_terminated = false;
};

/// Returns the exit status in `waitStatus`, or dies of its signal: a shell stops a loop only for the latter.
int endLike(int waitStatus);

} // namespace warpline::launch
