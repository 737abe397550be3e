// Our hold on CUPTI in one process. It is never destroyed, because CUPTI may call back until the process is gone.
#pragma once

#include "collector/cuda/activity_writer.h"
#include "collector/cuda/buffer_pool.h"
#include "collector/cuda/copy_values.h"
#include "collector/cuda/dependencies.h"

#ifdef WARPLINE_CUDA_COUNTERS
#include "collector/cuda/counters/gpu_counters.h"
#else
#include "collector/cuda/no_counters.h"
#endif

#include <atomic>

namespace warpline::cuda {

class Session {
public:
    /// Throws std::runtime_error, which says why CUDA cannot be recorded. Another tool's CUPTI is left untouched.
    static void start();

    /// Calls work(session), unless there is none or this is a forked child, which has CUPTI's locks but not its
    /// threads. Nothing is thrown into the caller.
    template <class Work>
    static void with(Work&& work) noexcept
    {
        try {
            if (Session* session = s_current.load(std::memory_order_acquire))
                work(*session);
        } catch (...) { // Only a lack of memory gets here, and then a note would fail as well.
        }
    }

    void nameStream(CUstream stream, const char* name) const;

private:
    // session.cpp
    Session() = default;
    void subscribe();
    void enable();
    void enableUnifiedMemory();
    void onCallback(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data);
    void onWait(journal::RegionId region, const CUpti_CallbackData& call, bool driver);
    void onProfiler(bool on, std::uint32_t correlation);

    // session_flushing.cpp
    static std::uint64_t timestamp();
    void startFlushing();
    void flushPeriodically();
    void flush(std::uint32_t flags);
    void finish();
    void onBuffer(std::uint8_t* buffer, std::size_t bytes);
    void countDropped();
    bool hasOurClock() const;
    void noteTakeover();
    void disable() const;

    static inline std::atomic<Session*> s_current;

    const Cupti m_cupti;
    const ApiCalls m_calls{m_cupti};
    CUpti_SubscriberHandle m_subscriber = nullptr;
    std::vector<CUpti_ActivityKind> m_kinds;
    std::atomic<CUptiResult> m_unifiedFault = CUPTI_ERROR_NOT_INITIALIZED;
    BufferPool m_buffers{m_cupti.version >= cupti12Point9};
    Dependencies m_dependencies{m_cupti};
    GpuCounters* m_counters = nullptr;
    std::optional<CopyValues> m_copyValues;

    std::mutex m_writerMutex; ///< Never held while CUPTI is asked to flush.
    ActivityWriter m_writer{m_calls, m_cupti.version};
    std::uint32_t m_profilerStart = 0;

    std::timed_mutex m_flushMutex;
    bool m_finished = false;
    bool m_dropped = false;
    bool m_clockTells = false; ///< Whether hasOurClock() means anything with this CUPTI.
    std::atomic<std::uint64_t> m_lastWait = 0; ///< When the latest wait that has returned began.
};

} // namespace warpline::cuda
