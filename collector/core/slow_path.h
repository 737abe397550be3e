// What every slow path of the collector does to stay unnoticed by the program.
#pragma once

#include "collector/core/thread_cursor.h"

#include <pthread.h>

#include <cerrno>
#include <new>

namespace warpline::collector {

/// Keeps errno, keeps signal handlers from entering again, and defers cancellation, which open() would act on.
class SlowPath : public BusyScope {
public:
    SlowPath() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &m_cancelState); }

    ~SlowPath()
    {
        pthread_setcancelstate(m_cancelState, nullptr);
        errno = m_error;
    }

private:
    int m_error = errno;
    int m_cancelState = 0;
};

/// Runs `work` as a slow path, unless it interrupts one. Then, and with no memory left, the result is `T{}`.
template <class Work>
auto guarded(Work&& work) -> decltype(work())
{
    using Result = decltype(work());
    const SlowPath scope;
    try {
        return scope.isNested() ? Result() : work();
    } catch (const std::bad_alloc&) {
        return Result();
    }
}

} // namespace warpline::collector
