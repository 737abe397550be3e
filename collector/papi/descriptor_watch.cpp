#include "collector/papi/descriptor_watch.h"

#include "collector/core/module_support.h"
#include "collector/core/recorder.h"
#include "collector/core/stand_in.h"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>

namespace warpline::papi {
namespace {

pid_t watchedProcess = 0;
__thread bool insidePapi;

bool isCounterDescriptor(int file)
{
    std::array<char, 32> path{};
    std::array<char, 32> target{};
    std::snprintf(path.data(), path.size(), "/proc/self/fd/%d", file);
    return readlink(path.data(), target.data(), target.size() - 1) > 0
        && std::string_view(target.data()) == "anon_inode:[perf_event]";
}

/// These are about to be closed. PAPI's files are among the first that a process opens.
void checkClosing(unsigned first, unsigned last)
{
    if (watchedProcess == 0 || insidePapi || descriptorsLost || getpid() != watchedProcess)
        return;
    const auto isHit = [&] {
        for (unsigned next = first; next <= std::min<unsigned>(last, INT_MAX) && next - first < 1024; ++next) {
            if (isCounterDescriptor(static_cast<int>(next)))
                return true;
        }
        return false;
    };
    if (collector::quietly(isHit) && !descriptorsLost.exchange(true))
        collector::note(journal::NoteKind::Unavailable, "The counters end early: the program closed PAPI's files.");
}

} // namespace

void watchDescriptors()
{
    watchedProcess = getpid();
}

PapiWork::PapiWork()
{
    insidePapi = true;
}

PapiWork::~PapiWork()
{
    insidePapi = false;
}

#pragma GCC visibility push(default)
extern "C" {

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int close(int file)
{
    const auto next = WARPLINE_NEXT(close);
    checkClosing(file, file);
    return next(file);
}

int dup2(int from, int to) noexcept
{
    const auto next = WARPLINE_NEXT(dup2);
    if (from != to)
        checkClosing(to, to);
    return next(from, to);
}

int dup3(int from, int to, int flags) noexcept
{
    const auto next = WARPLINE_NEXT(dup3);
    checkClosing(to, to);
    return next(from, to, flags);
}

#ifdef CLOSE_RANGE_CLOEXEC
int close_range(unsigned first, unsigned last, int flags) noexcept
{
    const auto next = WARPLINE_NEXT(close_range);
    if (!(flags & CLOSE_RANGE_CLOEXEC))
        checkClosing(first, last);
    return next(first, last, flags);
}

void closefrom(int first) noexcept
{
    const auto next = WARPLINE_NEXT(closefrom);
    checkClosing(std::max(first, 0), INT_MAX);
    next(first);
}
#endif
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
}
#pragma GCC visibility pop

} // namespace warpline::papi
