// Stands in for the calls of libc that start, await and end processes.
#include "collector/core/host_calls.h"
#include "collector/core/process.h"
#include "collector/core/slow_path.h"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

namespace warpline::collector {
namespace {

using namespace journal;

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

/// `wait` is given the place for the status. Only a parent learns which signal ended a process, so it notes that.
template <class Wait>
pid_t reapChild(int* status, Wait wait)
{
    int unasked = 0;
    const pid_t child = wait(status ? status : &unasked);
    if (const int result = child > 0 && status ? *status : unasked; WIFSIGNALED(result))
        appendDefinition(ChildKilled{headOf<ChildKilled>(child), now(), static_cast<std::uint64_t>(WTERMSIG(result))});
    return child;
}

} // namespace
} // namespace warpline::collector

using namespace warpline::collector;
using namespace warpline::journal;

#pragma GCC visibility push(default)
extern "C" {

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
    return reapChild(status, WARPLINE_REAL(wait));
}

pid_t waitpid(pid_t child, int* status, int options)
{
    const auto real = [&](int* into) { return WARPLINE_REAL(waitpid)(child, into, options); };
    if (options & WNOHANG)
        return reapChild(status, real);
    const RecordedHostCall call("waitpid");
    call.addChild(child);
    return reapChild(status, real);
}

// libc declares these noexcept, but a thread can be cancelled in them, and would then end the program.
pid_t cancellableWait3(int* status, int options, rusage* usage) __asm__("wait3");
pid_t cancellableWait4(pid_t child, int* status, int options, rusage* usage) __asm__("wait4");

pid_t cancellableWait3(int* status, int options, rusage* usage)
{
    return reapChild(status,
                     [&](int* into) { return WARPLINE_REAL_AS(wait3, cancellableWait3)(into, options, usage); });
}

pid_t cancellableWait4(pid_t child, int* status, int options, rusage* usage)
{
    return reapChild(status,
                     [&](int* into) { return WARPLINE_REAL_AS(wait4, cancellableWait4)(child, into, options, usage); });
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

// These two end a process from inside libc, past _exit and our destructor.

void quick_exit(int status) noexcept
{
    setEndingOfProcess(Ending::Exit);
    WARPLINE_REAL(quick_exit)(status);
    __builtin_unreachable();
}

int daemon(int keepFolder, int keepStreams) noexcept
{
    setEndingOfProcess(Ending::Exit);
    const int result = WARPLINE_REAL(daemon)(keepFolder, keepStreams);
    setEndingOfProcess(Ending::None);
    return result;
}
}
#pragma GCC visibility pop
