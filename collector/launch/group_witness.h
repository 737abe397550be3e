// Tells a signal that was sent to our whole process group, and so has reached the program, from one sent to us alone.
//
// The kernel does not say which it was. So an idle `cat` stays in the group with every signal blocked, and what is
// pending there was sent to the group. Being another program, it is not hit by `pkill warpline`.
#pragma once

#include <csignal>
#include <cstdint>

namespace warpline::launch {

class GroupWitness {
public:
    GroupWitness();
    ~GroupWitness();
    GroupWitness(const GroupWitness&) = delete;
    GroupWitness& operator=(const GroupWitness&) = delete;

    /// Ask once for each signal received.
    bool wasSentToGroup(const siginfo_t& signal);

private:
    struct Idler {
        pid_t pid = 0;
        int input = -1; ///< It ends when this closes, so also when we are killed.
    };

    static Idler spawn();
    static void dismiss(Idler idler);
    static std::uint64_t pendingAt(Idler idler);

    Idler m_idler;
    std::uint64_t m_unclaimed = 0; ///< Signals that earlier idlers saw; bit 0 is signal 1.
};

} // namespace warpline::launch
