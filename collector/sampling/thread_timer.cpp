#include "collector/sampling/thread_timer.h"

#include "collector/core/recorder.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

namespace warpline::sampling {
namespace {

constexpr int timerCookie = 0x57415250;

} // namespace

ThreadTimer::ThreadTimer(std::uint64_t period)
    : m_period(period)
{
    if (startPerfEvent())
        return;
    const int error = errno;
    const bool started = startCpuTimer();
    static std::atomic_flag told;
    if ((started && m_period == period) || told.test_and_set())
        return;
    std::array<char, 256> sentence{};
    if (started) {
        std::snprintf(sentence.data(), sentence.size(),
                      "Samples were taken at the kernel's tick of %d Hz, since perf events are refused (%s). See "
                      "kernel.perf_event_paranoid.",
                      static_cast<int>(1'000'000'000 / m_period), std::strerror(error));
    } else {
        std::snprintf(sentence.data(), sentence.size(), "Some threads were not sampled: %s.", std::strerror(errno));
    }
    collector::note(journal::NoteKind::Unavailable, sentence.data());
}

ThreadTimer::~ThreadTimer()
{
    if (m_perfPage)
        munmap(m_perfPage, getpagesize());
    if (m_hasTimer)
        timer_delete(m_timer);
}

void ThreadTimer::abandon()
{
    m_perfPage = nullptr;
    m_hasTimer = false;
}

bool ThreadTimer::sent(const siginfo_t& signal)
{
    return signal.si_code == POLL_IN || (signal.si_code == SI_TIMER && signal.si_value.sival_int == timerCookie);
}

/// A mapping keeps the event alive, so the program sees no descriptor of ours, and cannot close it.
bool ThreadTimer::startPerfEvent()
{
    perf_event_attr attributes{.type = PERF_TYPE_SOFTWARE, .size = sizeof attributes};
    attributes.config = PERF_COUNT_SW_TASK_CLOCK;
    attributes.sample_period = m_period;
    attributes.exclude_kernel = attributes.exclude_hv = 1;
    const int event = static_cast<int>(syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
    if (event < 0)
        return false;
    const f_owner_ex owner{F_OWNER_TID, gettid()};
    void* page = MAP_FAILED;
    if (fcntl(event, F_SETOWN_EX, &owner) == 0 && fcntl(event, F_SETSIG, sampleSignal) == 0
        && fcntl(event, F_SETFL, O_ASYNC) == 0)
        page = mmap(nullptr, getpagesize(), PROT_READ, MAP_SHARED, event, 0);
    m_perfPage = page == MAP_FAILED ? nullptr : page;
    syscall(SYS_close, event); // PAPI's module would take a close() for the program's.
    return m_perfPage != nullptr;
}

bool ThreadTimer::startCpuTimer()
{
    timespec tick{};
    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    m_period = std::max<std::uint64_t>(m_period, tick.tv_nsec);
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = sampleSignal;
    event.sigev_value.sival_int = timerCookie;
    event._sigev_un._tid = gettid();
    m_hasTimer = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &m_timer) == 0;
    const timespec period{static_cast<time_t>(m_period / 1'000'000'000), static_cast<long>(m_period % 1'000'000'000)};
    const itimerspec times{period, period};
    return m_hasTimer && timer_settime(m_timer, 0, &times, nullptr) == 0;
}

} // namespace warpline::sampling
