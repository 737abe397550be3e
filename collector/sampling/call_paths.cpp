// Notes each thread's call path at every sample, and wherever it enters or leaves a call.
#include "collector/core/recorder.h"
#include "collector/journal/environment.h"
#include "collector/sampling/signals.h"
#include "collector/sampling/stack_walker.h"
#include "collector/sampling/thread_timer.h"

#include <cstdlib>
#include <new>
#include <utility>

namespace warpline::sampling {
namespace {

using journal::headOf;

std::uint64_t requestedPeriod = 0;

struct SampledThread {
    StackWalker walker;
    std::array<StackFrame, StackWalker::deepest> written; ///< The path that the journal has, outermost first.
    std::uint32_t depth = 0;
    SignalStack stack;
    ThreadTimer timer{requestedPeriod};
};

__thread SampledThread* sampledThread;

template <class Record>
void writePath(SampledThread& thread, Registers registers, const collector::Occasion& occasion)
{
    const std::span<const StackFrame> frames = thread.walker.walk(registers);
    auto frame = frames.rbegin();
    std::uint32_t kept = 0;
    for (; kept < thread.depth && frame != frames.rend() && *frame == thread.written[kept]; ++frame)
        ++kept;
    thread.depth = 0;
    std::uint32_t fresh = 0;
    for (; frame != frames.rend(); ++frame, ++fresh) {
        const std::uint64_t function = frame->intoFunction == UINT32_MAX ? 0 : frame->address - frame->intoFunction;
        if (!collector::appendEvent(
                journal::PathFrame{headOf<journal::PathFrame>(frame->module), occasion.time, frame->address, function}))
            return;
        thread.written[kept + fresh] = *frame;
    }
    if (collector::appendEvent(
            Record{headOf<Record>(kept), occasion.time, fresh, occasion.correlation, thread.timer.period()}))
        thread.depth = kept + fresh;
}

void notePath(const collector::Occasion& occasion)
{
    SampledThread* const thread = sampledThread;
    if (!thread
        || !(collector::threadCursor.isCurrent(occasion.time)
             || collector::recordsBetween(occasion.time, occasion.time)))
        return;
    if (occasion.sample) {
        const auto at
            = [&](int which) { return static_cast<std::uintptr_t>(occasion.sample->uc_mcontext.gregs[which]); };
        return writePath<journal::SampledPath>(*thread, {at(REG_RIP), at(REG_RSP), at(REG_RBP)}, occasion);
    }
    Registers here{};
    asm volatile("mov %%rbp, %2; mov %%rsp, %1; lea 0(%%rip), %0"
                 : "=a"(here.code), "=c"(here.stack), "=d"(here.frame));
    writePath<journal::CallerPath>(*thread, here, occasion);
    asm volatile(""); // This frame must outlive the walk.
}

void endSampling()
{
    delete std::exchange(sampledThread, nullptr);
}

void beginSampling()
{
    if (sampledThread)
        sampledThread->timer.abandon();
    endSampling();
    sampledThread = new (std::nothrow) SampledThread;
}

[[gnu::constructor]] void startSampling()
{
    const char* const rate = std::getenv(environment::sampleRate);
    const std::uint64_t perSecond = rate ? std::strtoull(rate, nullptr, 10) : 0;
    if (perSecond == 0 || !collector::wants("sampling"))
        return;
    requestedPeriod = 1'000'000'000 / perSecond;
    takeSampleSignal();
    collector::addObserver(collector::ObserverPlace::CallPaths, {beginSampling, notePath, endSampling});
}

} // namespace
} // namespace warpline::sampling
