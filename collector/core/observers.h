// Modules that measure a thread of the program whenever it enters or leaves a call or range, and at each sample.
#pragma once

#include <ucontext.h>

#include <atomic>
#include <cstdint>

#pragma GCC visibility push(default)
namespace warpline::collector {

struct Occasion {
    std::uint64_t time;
    std::uint32_t correlation = 0; ///< Of a call that is reported late, as it begins.
    const ucontext_t* sample = nullptr; ///< Set inside the handler of a sample's signal.
};

/// All three run on the thread itself, and never inside one another.
struct ThreadObserver {
    void (*begin)();
    void (*observe)(const Occasion&);
    void (*end)();
};

/// In the order in which they run.
enum class ObserverPlace : std::uint8_t { CallPaths, Counters };

/// For a library's constructor. It begins with the calling thread, and again in a forked child.
void addObserver(ObserverPlace place, const ThreadObserver& observer);

extern std::atomic<bool> hasObservers;
void notifyObservers(const Occasion& occasion);

/// Call it just before a record that enters or leaves something. enter() and leave() do so themselves.
inline void observe(const Occasion& occasion)
{
    if (hasObservers.load(std::memory_order_relaxed)) [[unlikely]]
        notifyObservers(occasion);
}

} // namespace warpline::collector
#pragma GCC visibility pop
