#include "collector/launch/group_witness.h"

#include "collector/launch/system.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <re2/re2.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <utility>

namespace warpline::launch {

GroupWitness::GroupWitness()
    : m_idler(spawn())
{
}

GroupWitness::~GroupWitness()
{
    dismiss(m_idler);
}

bool GroupWitness::wasSentToGroup(const siginfo_t& signal)
{
    if (m_idler.pid == 0)
        return signal.si_code == SI_KERNEL && signal.si_signo != SIGHUP; // From the terminal's keys.

    const std::uint64_t bit = std::uint64_t{1} << (signal.si_signo - 1);
    if (pendingAt(m_idler) & bit) {
        // A pending signal cannot be cleared from outside.
        const Idler used = std::exchange(m_idler, spawn());
        m_unclaimed |= pendingAt(used);
        dismiss(used);
    }
    return std::exchange(m_unclaimed, m_unclaimed & ~bit) & bit;
}

GroupWitness::Idler GroupWitness::spawn()
{
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        return {};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

    // It inherits our mask, which blocks all that we pass on.
    Idler idler{0, ends[1]};
    std::array<char*, 2> arguments{const_cast<char*>("cat"), nullptr};
    if (posix_spawn(&idler.pid, "/bin/cat", &files, nullptr, arguments.data(), &arguments[1]) != 0)
        idler.pid = 0;
    posix_spawn_file_actions_destroy(&files);
    close(ends[0]);
    return idler;
}

void GroupWitness::dismiss(Idler idler)
{
    close(idler.input);
    if (idler.pid > 0) {
        kill(idler.pid, SIGKILL);
        waitpid(idler.pid, nullptr, 0);
    }
}

std::uint64_t GroupWitness::pendingAt(Idler idler)
{
    static const RE2 line(R"(ShdPnd:\s*([0-9a-f]+))");
    std::uint64_t pending = 0;
    RE2::PartialMatch(textOf(fmt::format("/proc/{}/status", idler.pid)), line, RE2::Hex(&pending));
    return pending;
}

} // namespace warpline::launch
