// Stands in for the calls of libc that start, await and end threads and processes.
#include "collector/core/functions.h"
#include "collector/core/process.h"
#include "collector/core/slow_path.h"
#include "collector/core/symbols.h"
#include "collector/core/thread.h"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace warpline::collector {
namespace {

using namespace journal;

#define WARPLINE_HOST_CALLS(X)                                                                                         \
    X(pthread_create)                                                                                                  \
    X(pthread_join) X(fork) X(posix_spawn) X(posix_spawnp) X(system) X(wait) X(waitpid) X(execve) X(execv) X(execvp)   \
        X(execvpe) X(_exit) X(_Exit) X(dlclose)

#define WARPLINE_ENUMERATOR(name) name,
#define WARPLINE_NAME(name) #name,
enum class HostCall : std::uint8_t { WARPLINE_HOST_CALLS(WARPLINE_ENUMERATOR) };
constexpr std::array hostCallNames{WARPLINE_HOST_CALLS(WARPLINE_NAME)};

constinit std::array<std::atomic<void*>, hostCallNames.size()> realHostCalls;

void* realHostCall(std::size_t call)
{
    if (!realHostCalls[call])
        realHostCalls[call] = dlsym(RTLD_NEXT, hostCallNames[call]);
    return realHostCalls[call];
}

#define WARPLINE_REAL(name) reinterpret_cast<decltype(&::name)>(realHostCall(static_cast<std::size_t>(HostCall::name)))

/// dlsym is not safe in a signal handler or after vfork, where several of these are called.
[[gnu::constructor]] void resolveHostCalls()
{
    for (std::size_t call = 0; call < hostCallNames.size(); ++call)
        realHostCall(call);
}

class RecordedHostCall {
public:
    explicit RecordedHostCall(std::string_view name)
        : m_region(threadState.ownWork == 0 && wants("threads") ? defineRegion(name, RegionKind::Thread)
                                                                : RegionId::None)
    {
        enter(m_region, now());
    }

    ~RecordedHostCall() { leave(m_region, now()); }
    RecordedHostCall(const RecordedHostCall&) = delete;
    RecordedHostCall& operator=(const RecordedHostCall&) = delete;

    bool isOn() const { return m_region != RegionId::None; }

    void addChild(pid_t child) const
    {
        if (isOn() && child > 0)
            appendEvent(Value{headOf<Value>(defineText("child pid")), now(), ValueKind::Unsigned,
                              static_cast<std::uint64_t>(child)});
    }

    /// In a forked child, which did not make the call.
    void drop()
    {
        const BusyScope scope;
        if (const std::uint32_t depth = isOn() ? depthOfCall(static_cast<std::uintptr_t>(m_region)) : 0)
            threadState.depth = depth - 1;
        m_region = RegionId::None;
    }

private:
    RegionId m_region;
};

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

void setEndingOfProcess(Ending ending)
{
    guarded([&] {
        if (Process* process = Process::get())
            process->setEnding(ending);
    });
}

/// An exec returns only if it failed.
template <class Real, class... Arguments>
int replaceProgram(Real real, Arguments... arguments)
{
    setEndingOfProcess(Ending::Exec);
    const int result = real(arguments...);
    setEndingOfProcess(Ending::None);
    return result;
}

template <class Real, class... Arguments>
int spawnChild(std::string_view name, Real real, pid_t* child, Arguments... arguments)
{
    const RecordedHostCall call(name);
    const int error = real(child, arguments...);
    call.addChild(error == 0 && child ? *child : 0);
    return error;
}

} // namespace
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
    NewThread* thread = guarded([&] {
        return call.isOn() ? new NewThread{routine, argument, creation, nameOfRoutine(routine)} : nullptr;
    });
    if (!thread)
        return WARPLINE_REAL(pthread_create)(handle, attributes, routine, argument);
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

pid_t fork() noexcept
{
    RecordedHostCall call("fork");
    const pid_t child = WARPLINE_REAL(fork)();
    if (child == 0)
        call.drop();
    call.addChild(child);
    return child;
}

int posix_spawn(pid_t* child, const char* path, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes, char* const* arguments, char* const* variables)
{
    return spawnChild("posix_spawn", WARPLINE_REAL(posix_spawn), child, path, actions, attributes, arguments,
                      variables);
}

int posix_spawnp(pid_t* child, const char* file, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, char* const* arguments, char* const* variables)
{
    return spawnChild("posix_spawnp", WARPLINE_REAL(posix_spawnp), child, file, actions, attributes, arguments,
                      variables);
}

int system(const char* command)
{
    const RecordedHostCall call("system");
    return WARPLINE_REAL(system)(command);
}

pid_t wait(int* status)
{
    const RecordedHostCall call("wait");
    return WARPLINE_REAL(wait)(status);
}

pid_t waitpid(pid_t child, int* status, int options)
{
    if (options & WNOHANG)
        return WARPLINE_REAL(waitpid)(child, status, options);
    const RecordedHostCall call("waitpid");
    call.addChild(child);
    return WARPLINE_REAL(waitpid)(child, status, options);
}

int execve(const char* path, char* const* arguments, char* const* variables) noexcept
{
    return replaceProgram(WARPLINE_REAL(execve), path, arguments, variables);
}

int execv(const char* path, char* const* arguments) noexcept
{
    return replaceProgram(WARPLINE_REAL(execv), path, arguments);
}

int execvp(const char* file, char* const* arguments) noexcept
{
    return replaceProgram(WARPLINE_REAL(execvp), file, arguments);
}

int execvpe(const char* file, char* const* arguments, char* const* variables) noexcept
{
    return replaceProgram(WARPLINE_REAL(execvpe), file, arguments, variables);
}

void _exit(int status)
{
    setEndingOfProcess(Ending::Exit);
    WARPLINE_REAL(_exit)(status);
    __builtin_unreachable();
}

void _Exit(int status) noexcept
{
    setEndingOfProcess(Ending::Exit);
    WARPLINE_REAL(_Exit)(status);
    __builtin_unreachable();
}

int dlclose(void* library) noexcept
{
    const int result = WARPLINE_REAL(dlclose)(library);
    guarded(forgetFunctions);
    return result;
}
}
#pragma GCC visibility pop
