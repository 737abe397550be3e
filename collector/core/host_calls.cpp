// Stands in for the calls of libc that start and await threads, and for dlclose.
#include "collector/core/host_calls.h"

#include "collector/core/functions.h"
#include "collector/core/process.h"
#include "collector/core/slow_path.h"
#include "collector/core/symbols.h"
#include "collector/core/thread.h"

#include <dlfcn.h>

namespace warpline::collector {
namespace {

using namespace journal;

constinit std::array<std::atomic<void*>, hostCallNames.size()> realHostCalls;

/// dlsym is not safe in a signal handler or after vfork, where several of these are called.
[[gnu::constructor]] void resolveHostCalls()
{
    for (std::size_t call = 0; call < hostCallNames.size(); ++call)
        realHostCall(call);
}

struct NewThread {
    void* (*routine)(void*);
    void* argument;
    std::uint32_t creation;
    TextId name;
};

void* runNewThread(void* data)
{
    const NewThread thread = *static_cast<NewThread*>(data);
    guarded([&] { delete static_cast<NewThread*>(data); });
    startThread(thread.creation, thread.name);
    beginObserving();
    return thread.routine(thread.argument);
}

/// None for the workers of a library, which get a row only if they record something.
TextId nameOfRoutine(void* (*routine)(void*))
{
    Process& process = *Process::get();
    const Symbol symbol = symbolAt(reinterpret_cast<const void*>(routine));
    if (symbol.module.find("/libstdc++.") != std::string::npos
        || symbol.name.find("execute_native_thread") != std::string::npos)
        return TextId{process.define("std::thread", nullptr)};
    return symbol.inProgram ? TextId{process.define(symbol.name.empty() ? "thread" : symbol.name, nullptr)}
                            : TextId::None;
}

} // namespace

void* realHostCall(std::size_t call)
{
    if (!realHostCalls[call])
        realHostCalls[call] = dlsym(RTLD_NEXT, hostCallNames[call]);
    return realHostCalls[call];
}

} // namespace warpline::collector

using namespace warpline::collector;
using namespace warpline::journal;

#pragma GCC visibility push(default)
extern "C" {

int pthread_create(pthread_t* handle, const pthread_attr_t* attributes, void* (*routine)(void*),
                   void* argument) noexcept
{
    static std::atomic<std::uint32_t> creations;
    const RecordedHostCall call("pthread_create");
    const std::uint32_t creation = ++creations;
    NewThread* thread = guarded([&]() -> NewThread* {
        // NOLINTBEGIN(bugprone-unhandled-exception-at-new): guarded() handles it.
        if (call.isOn())
            return new NewThread{routine, argument, creation, nameOfRoutine(routine)};
        return hasObservers && threadState.ownWork == 0 ? new NewThread{routine, argument} : nullptr;
        // NOLINTEND(bugprone-unhandled-exception-at-new)
    });
    if (!thread)
        return WARPLINE_REAL(pthread_create)(handle, attributes, routine, argument);
    if (call.isOn())
        appendEvent(ThreadCreate{headOf<ThreadCreate>(creation), now()});
    const int error = WARPLINE_REAL(pthread_create)(handle, attributes, runNewThread, thread);
    if (error != 0)
        guarded([&] { delete thread; });
    return error;
}

int pthread_join(pthread_t thread, void** result)
{
    const RecordedHostCall call("pthread_join");
    return WARPLINE_REAL(pthread_join)(thread, result);
}

int dlclose(void* library) noexcept
{
    const int result = WARPLINE_REAL(dlclose)(library);
    guarded(forgetFunctions);
    return result;
}
}
#pragma GCC visibility pop
