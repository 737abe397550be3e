// What the stand-ins for libc's calls share: the real functions, and a call that is recorded.
#pragma once

#include "collector/core/thread.h"

#include <sys/types.h>

#include <array>

namespace warpline::collector {

// clang-format off
#define WARPLINE_HOST_CALLS(X) \
    X(pthread_create) X(pthread_join) X(fork) X(posix_spawn) X(posix_spawnp) X(system) X(wait) \
    X(waitpid) X(wait3) X(wait4) X(daemon) X(quick_exit) X(execve) X(execv) \
    X(execvp) X(execvpe) X(_exit) X(_Exit) X(dlclose)
// clang-format on

#define WARPLINE_ENUMERATOR(name) name,
#define WARPLINE_NAME(name) #name,
enum class HostCall : std::uint8_t { WARPLINE_HOST_CALLS(WARPLINE_ENUMERATOR) };
inline constexpr std::array hostCallNames{WARPLINE_HOST_CALLS(WARPLINE_NAME)};

void* realHostCall(std::size_t call);

#define WARPLINE_REAL_AS(name, like)                                                                                   \
    reinterpret_cast<decltype(&::like)>(realHostCall(static_cast<std::size_t>(HostCall::name)))
#define WARPLINE_REAL(name) WARPLINE_REAL_AS(name, name)

class RecordedHostCall {
public:
    explicit RecordedHostCall(std::string_view name)
        : m_region(threadState.ownWork == 0 && wants("threads") ? defineRegion(name, journal::RegionKind::Thread)
                                                                : journal::RegionId::None)
    {
        enter(m_region, now());
    }

    ~RecordedHostCall() { leave(m_region, now()); }
    RecordedHostCall(const RecordedHostCall&) = delete;
    RecordedHostCall& operator=(const RecordedHostCall&) = delete;

    bool isOn() const { return m_region != journal::RegionId::None; }

    void addChild(pid_t child) const
    {
        if (isOn() && child > 0)
            appendEvent(journal::Value{journal::headOf<journal::Value>(defineText("child pid")), now(),
                                       journal::ValueKind::Unsigned, static_cast<std::uint64_t>(child)});
    }

    /// In a forked child, which did not make the call.
    void drop()
    {
        const BusyScope scope;
        if (const std::uint32_t depth = isOn() ? depthOfCall(static_cast<std::uintptr_t>(m_region)) : 0)
            threadState.depth = depth - 1;
        m_region = journal::RegionId::None;
    }

private:
    journal::RegionId m_region;
};

} // namespace warpline::collector
