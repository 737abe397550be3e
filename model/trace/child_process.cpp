#include "model/trace/child_process.h"

#include "model/trace/errors.h"
#include "model/trace/names.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace warpline {

ChildProcess::ChildProcess(std::vector<std::string> words, Streams streams, bool independent)
    : m_independent(independent)
{
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    for (int target = STDIN_FILENO; const int source : {streams.input, streams.output, streams.error}) {
        if (source < 0)
            posix_spawn_file_actions_addopen(&files, target++, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&files, source, target++);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, independent ? POSIX_SPAWN_SETSID : 0);
    const int error = posix_spawnp(&m_id, arguments[0], &files, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0)
        throw std::system_error(error, std::generic_category(), "Cannot start " + words[0]);
}

ChildProcess::~ChildProcess()
{
    if (!hasEnded() && !m_independent) {
        ::kill(m_id, SIGKILL);
        reap(0);
    }
}

void ChildProcess::reap(int options)
{
    if (int status = 0; !m_status && TEMP_FAILURE_RETRY(::waitpid(m_id, &status, options)) != 0)
        m_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool ChildProcess::hasEnded()
{
    reap(WNOHANG);
    return m_status.has_value();
}

int ChildProcess::wait(const std::stop_token& stop)
{
    if (!m_status) {
        // The child is not reaped while this can fire, so its id cannot be another's by then.
        const std::stop_callback cancel(stop, [this] { ::kill(m_id, SIGKILL); });
        siginfo_t ended{};
        TEMP_FAILURE_RETRY(::waitid(P_PID, m_id, &ended, WEXITED | WNOWAIT));
    }
    reap(0);
    throwIfStopped(stop);
    return m_status.value_or(0);
}

std::string quotedForShell(std::string_view word)
{
    const auto plain = [](unsigned char c) { return c < 0x80 && (std::isalnum(c) || std::strchr("/._-+@%=:,", c)); };
    if (!word.empty() && std::ranges::all_of(word, plain))
        return std::string(word);
    std::string quoted = "'";
    for (const char c : word)
        quoted += c == '\'' ? "'\\''" : std::string(1, c);
    return quoted + "'";
}

std::string lastWordsIn(const File& log)
{
    std::array<std::uint8_t, 600> bytes{};
    const std::size_t size = log.read(log.size() - std::min<std::uint64_t>(log.size(), bytes.size()), bytes);
    std::string text(bytes.begin(), bytes.begin() + size);
    std::erase(text, '\r');
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    text.erase(text.find_last_not_of(' ') + 1);
    text.erase(0, text.find_first_not_of(' '));
    return validText(text);
}

} // namespace warpline
