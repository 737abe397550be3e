// Session: getting the records out of CUPTI, while the program runs and when it ends. A flush never waits for the GPU.
#include "collector/core/recorder.h"
#include "collector/cuda/session.h"

#include <unistd.h>

#include <csignal>
#include <thread>

namespace warpline::cuda {
namespace {

constexpr std::chrono::milliseconds flushPeriod{200};
constexpr std::chrono::milliseconds counterPeriod{50};

/// A flush that is stuck must not keep the program from ending.
constexpr std::chrono::seconds flushPatience{5};

class BlockedSignals {
public:
    BlockedSignals()
    {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &m_previous);
    }
    ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &m_previous, nullptr); }
    BlockedSignals(const BlockedSignals&) = delete;
    BlockedSignals& operator=(const BlockedSignals&) = delete;

private:
    sigset_t m_previous{};
};

} // namespace

std::uint64_t Session::timestamp()
{
    return collector::now();
}

/// A tool that takes CUPTI after us is not refused: it replaces our buffers and, as a rule, our clock.
bool Session::hasOurClock() const
{
    std::uint64_t time = 0;
    const std::uint64_t before = collector::now();
    return m_cupti.cuptiGetTimestamp(&time) == CUPTI_SUCCESS && time >= before && time <= collector::now();
}

void Session::noteTakeover()
{
    m_finished = true;
    collector::note(
        journal::NoteKind::Unavailable,
        "CUDA was recorded only in part: another tool, such as torch.profiler, took CUPTI over. Run without "
        "that tool.");
}

void Session::startFlushing()
{
    m_clockTells = hasOurClock();
    const BlockedSignals blocked;
    std::thread([] { with([](Session& session) { session.flushPeriodically(); }); }).detach();
    std::atexit([] { with([](Session& session) { session.finish(); }); });
}

void Session::flushPeriodically()
{
    pthread_setname_np(pthread_self(), "warpline-cuda");
    collector::nameThread(gettid(), "Warpline");
    for (bool enabled = true;;) {
        for (auto left = flushPeriod; left.count() > 0; left -= m_counters ? counterPeriod : flushPeriod) {
            std::this_thread::sleep_for(m_counters ? counterPeriod : flushPeriod);
            if (m_counters)
                m_counters->poll();
        }
        flush(0);
        const std::scoped_lock lock(m_flushMutex);
        if (m_finished)
            return;
        // What is under way is still flushed.
        if (enabled && collector::isOver(collector::now())) {
            enabled = false;
            disable();
        }
    }
}

void Session::flush(std::uint32_t flags)
{
    const std::unique_lock lock(m_flushMutex, flushPatience);
    if (!lock || m_finished)
        return;
    if (m_clockTells && !hasOurClock())
        return noteTakeover();
    std::unique_lock writing(m_writerMutex);
    const std::uint64_t before = m_writer.written();
    writing.unlock();
    const std::uint64_t start = collector::now();
    m_cupti.cuptiActivityFlushAll(flags);
    countDropped();
    writing.lock();
    m_writer.endPolling();
    if (m_writer.written() == before || !collector::recordsBetween(start, start))
        return;
    using journal::CudaCall;
    const auto region = collector::defineRegion("GPU BUFFER FLUSH", journal::RegionKind::Overhead);
    if (region != journal::RegionId::None) {
        const auto tid = static_cast<std::uint32_t>(gettid());
        collector::appendLate(CudaCall{journal::headOf<CudaCall>(region), start, collector::now(), tid, 0, 0, 1});
    }
}

void Session::finish()
{
    const std::uint64_t lastWait = m_lastWait;
    flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    const std::unique_lock lock(m_flushMutex, flushPatience);
    if (!lock)
        return collector::note(journal::NoteKind::Unavailable,
                               "The last GPU records are missing: CUPTI did not answer.");
    const std::scoped_lock writing(m_writerMutex);
    m_writer.finish();
    // We saw a call return, and its record went elsewhere.
    if (!m_finished && m_writer.lastCallEnd() < lastWait && !m_dropped && !collector::isOver(collector::now()))
        noteTakeover();
    m_finished = true;
}

void Session::onBuffer(std::uint8_t* buffer, std::size_t bytes)
{
    if (!m_buffers.owns(buffer))
        return;
    {
        const std::scoped_lock lock(m_writerMutex);
        CUpti_Activity* record = nullptr;
        while (bytes > 0 && m_cupti.cuptiActivityGetNextRecord(buffer, bytes, &record) == CUPTI_SUCCESS)
            m_writer.write(*record);
        m_writer.endBuffer();
    }
    m_buffers.giveBack(buffer);
}

void Session::countDropped()
{
    std::size_t dropped = 0;
    if (m_cupti.cuptiActivityGetNumDroppedRecords(nullptr, 0, &dropped) == CUPTI_SUCCESS && dropped > 0) {
        m_dropped = true;
        collector::note(journal::NoteKind::Dropped, "GPU records", dropped);
    }
}

void Session::disable() const
{
    m_calls.enable(m_cupti, m_subscriber, false);
    for (const CUpti_ActivityKind kind : m_kinds)
        m_cupti.cuptiActivityDisable(kind);
}

} // namespace warpline::cuda
