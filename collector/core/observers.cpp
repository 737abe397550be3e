#include "collector/core/observers.h"

#include "collector/core/process.h"
#include "collector/core/slow_path.h"
#include "collector/core/thread.h"

namespace warpline::collector {
namespace {

constinit std::array<ThreadObserver, 2> observers{};

template <class Work>
void whileObserving(Work work)
{
    ThreadState& thread = threadState;
    if (thread.observing || threadCursor.busy)
        return;
    thread.observing = true;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    const int error = errno;
    for (const ThreadObserver& observer : observers) {
        if (observer.observe)
            work(observer);
    }
    errno = error;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    thread.observing = false;
}

void beginObservers()
{
    guarded(watchThreadEnd);
    const OwnWork own;
    whileObserving([](const ThreadObserver& observer) { observer.begin(); });
}

} // namespace

constinit std::atomic<bool> hasObservers;

void addObserver(ObserverPlace place, const ThreadObserver& observer)
{
    if (!guarded([] { return Process::get() != nullptr; }))
        return;
    {
        const OwnWork own;
        observer.begin();
    }
    observers[static_cast<std::size_t>(place)] = observer;
    if (!hasObservers.exchange(true))
        pthread_atfork(nullptr, nullptr, beginObservers);
    guarded(watchThreadEnd);
    observe({now()});
}

void notifyObservers(const Occasion& occasion)
{
    if (threadState.ownWork == 0)
        whileObserving([&](const ThreadObserver& observer) { observer.observe(occasion); });
}

void beginObserving()
{
    if (!hasObservers)
        return;
    beginObservers();
    observe({now()});
}

void endObserving()
{
    observe({now()});
    const OwnWork own;
    whileObserving([](const ThreadObserver& observer) { observer.end(); });
}

} // namespace warpline::collector
