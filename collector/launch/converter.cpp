#include "collector/launch/converter.h"

#include "model/trace/errors.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <sstream>

namespace warpline::launch {
namespace {

using archive::RecordingSummary;

constexpr std::array summaryFigures{
    &RecordingSummary::processes, &RecordingSummary::ranks,  &RecordingSummary::threads,
    &RecordingSummary::streams,   &RecordingSummary::events, &RecordingSummary::messages,
    &RecordingSummary::kernels,   &RecordingSummary::copies, &RecordingSummary::durationNs};

/// The reply is the figures and then the notes, each ended by a zero byte; with status 1, it is an error's text.
[[noreturn]] void convertAndReply(const std::filesystem::path& journals, int pipe)
{
    prctl(PR_SET_DUMPABLE, 0); // Our core file would replace the program's.
    std::string reply;
    int status = 0;
    try {
        const RecordingSummary summary = archive::convertJournals(journals, journals.parent_path());
        for (const auto figure : summaryFigures)
            reply += std::to_string(summary.*figure) + '\0';
        for (const std::string& note : summary.notes)
            reply += note + '\0';
    } catch (const std::exception& error) {
        reply = error.what();
        status = 1;
    }
    [[maybe_unused]] const auto written = write(pipe, reply.data(), reply.size());
    _exit(status);
}

RecordingSummary summaryIn(const std::string& reply)
{
    RecordingSummary summary;
    std::istringstream fields(reply);
    for (const auto figure : summaryFigures)
        (fields >> summary.*figure).ignore();
    for (std::string note; std::getline(fields, note, '\0');)
        summary.notes.push_back(note);
    return summary;
}

/// Returns false if it was cancelled.
bool readReply(int pipe, const std::function<bool()>& isCancelled, std::string& reply)
{
    std::array<char, 4096> buffer{};
    while (!isCancelled()) {
        if (pollfd ready{pipe, POLLIN, 0}; poll(&ready, 1, 100) <= 0)
            continue;
        const ssize_t bytes = read(pipe, buffer.data(), buffer.size());
        if (bytes <= 0)
            return true;
        reply.append(buffer.data(), bytes);
    }
    return false;
}

} // namespace

RecordingSummary convertApart(const std::filesystem::path& journals, const std::function<bool()>& isCancelled)
{
    const std::filesystem::path folder = journals.parent_path();
    std::array<int, 2> ends{};
    const pid_t converter = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
    if (converter < 0)
        return archive::convertJournals(journals, folder);
    if (converter == 0)
        convertAndReply(journals, ends[1]);
    close(ends[1]);
    std::string reply;
    const bool ended = readReply(ends[0], isCancelled, reply);
    close(ends[0]);
    if (!ended)
        kill(converter, SIGKILL);
    int status = 0;
    waitpid(converter, &status, 0);
    if (WIFEXITED(status) && ended)
        return WEXITSTATUS(status) == 0 ? summaryIn(reply) : throw Error(reply);

    std::error_code ignored;
    const bool full = space(folder, ignored).available < (1 << 20);
    remove_all(folder / fmt::format("{}{}", archive::unfinishedPrefix, converter), ignored);
    if (!ended)
        throw Error("it was cancelled.");
    throw Error(full ? fmt::format("the disk that holds {} is full.", folder.string())
                     : fmt::format("its conversion died ({}). Check the disk quota and the free memory.",
                                   strsignal(WTERMSIG(status))));
}

} // namespace warpline::launch
