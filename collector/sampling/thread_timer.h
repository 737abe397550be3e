// Sends the calling thread a signal each time that it has computed for a period. A thread that sleeps gets none, so no
// system call of the program is interrupted.
#pragma once

#include <csignal>
#include <cstdint>
#include <ctime>

namespace warpline::sampling {

/// Hardly any program uses it, and by default it is ignored, so one that outlives an exec does no harm.
inline constexpr int sampleSignal = SIGURG;

class ThreadTimer {
public:
    /// `period` is in ns. Says in a note if it cannot be kept.
    explicit ThreadTimer(std::uint64_t period);
    ~ThreadTimer();
    ThreadTimer(const ThreadTimer&) = delete;
    ThreadTimer& operator=(const ThreadTimer&) = delete;

    /// In a forked child, which has inherited neither kind of timer.
    void abandon();

    /// Whether it is ours, of whichever thread.
    static bool sent(const siginfo_t& signal);

    std::uint64_t period() const { return m_period; }

private:
    bool startPerfEvent();
    bool startCpuTimer();

    std::uint64_t m_period;
    void* m_perfPage = nullptr;
    timer_t m_timer{};
    bool m_hasTimer = false;
};

} // namespace warpline::sampling
