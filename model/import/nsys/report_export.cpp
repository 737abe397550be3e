#include "model/import/nsys/report_export.h"

#include "model/trace/errors.h"
#include "model/trace/file.h"
#include "model/trace/names.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

namespace warpline::nsys {
namespace {

std::string quotedForShell(std::string_view word)
{
    const auto plain = [](unsigned char c) { return std::isalnum(c) || std::strchr("/._-+", c); };
    if (std::ranges::all_of(word, plain))
        return std::string(word);
    std::string quoted = "'";
    for (const char c : word)
        quoted += c == '\'' ? "'\\''" : std::string(1, c);
    return quoted + "'";
}

std::string exportAdvice(const std::filesystem::path& report, std::size_t others)
{
    const std::filesystem::path output = std::filesystem::path(report).replace_extension(".sqlite");
    return fmt::format(
        "{}: only Nsight Systems can read its reports, and `nsys` is not on the PATH. Add it, or run this "
        "where it is installed{}: nsys export --type sqlite --output {} {}",
        report.string(), others == 0 ? " and open the result" : ", likewise for each report, and open the folder again",
        quotedForShell(output.string()), quotedForShell(report.string()));
}

/// The end of what the tool printed, as one line.
std::string lastWordsOf(const File& log)
{
    std::array<std::uint8_t, 600> bytes{};
    const std::size_t size = log.read(log.size() - std::min<std::uint64_t>(log.size(), bytes.size()), bytes);
    std::string text(bytes.begin(), bytes.begin() + size);
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    text.erase(text.find_last_not_of(' ') + 1);
    text.erase(0, text.find_first_not_of(' '));
    return text.empty() ? "it gave no message" : fmt::format("it said \"{}\"", validText(text));
}

} // namespace

bool isReport(std::string_view head)
{
    return head.starts_with("NVIDIA Tegra Profiler Report");
}

void exportReport(const std::filesystem::path& report, const std::filesystem::path& output, std::size_t others,
                  const std::stop_token& stop)
{
    // An absolute path cannot be taken for an option.
    const std::filesystem::path input = std::filesystem::absolute(report);
    std::array<std::string, 9> words{
        "nsys", "export", "--type", "sqlite", "--quiet", "true", "--output", std::filesystem::absolute(output), input};
    std::array<char*, words.size() + 1> arguments{};
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    const File log(output.string() + ".log", O_RDWR | O_CREAT | O_TRUNC);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, log.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, log.descriptor(), STDERR_FILENO);
    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments[0], &files, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    if (error == ENOENT)
        throw Error(exportAdvice(input, others));
    if (error != 0)
        throw Error(fmt::format("{}: cannot run `nsys export`: {}", report.string(), std::strerror(error)));

    {
        // The child is not reaped while this can fire, so its id cannot be another's by then.
        const std::stop_callback cancel(stop, [child] { kill(child, SIGKILL); });
        siginfo_t ended{};
        while (waitid(P_PID, child, &ended, WEXITED | WNOWAIT) != 0 && errno == EINTR) { }
    }
    int status = 0;
    waitpid(child, &status, 0);
    throwIfStopped(stop);
    if (status != 0 || !std::filesystem::exists(output)) {
        throw Error(
            fmt::format("{}: `nsys export` failed: {}. Check that the report is whole, and that nsys is no older "
                        "than the one that recorded it",
                        report.string(), lastWordsOf(log)));
    }
}

} // namespace warpline::nsys
