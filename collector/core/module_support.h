// What the callbacks of several interfaces need in order to stay unnoticed by the program.
#pragma once

#include <pthread.h>

#include <cerrno>
#include <exception>
#include <new>

namespace warpline::collector {

struct ErrnoKeeper {
    int saved = errno;
    ~ErrnoKeeper() { errno = saved; }
};

/// Keeps exceptions and changes of errno from the program. If `work` fails, the result is `T{}`.
template <class Work>
auto quietly(Work&& work) -> decltype(work())
{
    const ErrnoKeeper keeper;
    // Not (...), which would swallow the unwinding of a cancelled thread.
    try {
        return work();
    } catch (const std::exception&) {
        return decltype(work())();
    }
}

/// A State for each thread. A thread_local object would be destroyed before the program's own destructors, which may
/// still call us.
template <class State>
class PerThread {
public:
    /// Null only without memory.
    static State* get() { return s_state ? s_state : create(); }

private:
    [[gnu::cold]] static State* create()
    {
        static pthread_key_t key;
        static const bool hasKey = pthread_key_create(&key, release) == 0;
        s_state = quietly([] { return new State; });
        if (hasKey)
            pthread_setspecific(key, s_state);
        return s_state;
    }

    static void release(void* state)
    {
        s_state = nullptr;
        delete static_cast<State*>(state);
    }

    static inline __thread State* s_state = nullptr;
};

} // namespace warpline::collector
