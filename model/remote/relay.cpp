#include "model/remote/relay.h"

#include "model/remote/address.h"
#include "model/remote/announcement.h"
#include "model/remote/protocol.h"
#include "model/remote/socket.h"
#include "model/trace/child_process.h"
#include "model/trace/environment.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <thread>
#include <utility>

namespace warpline::remote {
namespace {

/// The exit status of a relay whose server has gone.
constexpr int nobodyListens = 3;

void copyUntilEnd(int from, int to)
{
    std::vector<char> bytes(1 << 16);
    for (ssize_t size = 0; (size = TEMP_FAILURE_RETRY(::read(from, bytes.data(), bytes.size()))) > 0;) {
        for (ssize_t done = 0, written = 0; done < size; done += written) {
            written = TEMP_FAILURE_RETRY(::write(to, bytes.data() + done, size - done));
            if (written < 0)
                return;
        }
    }
}

int relayTo(const Whereabouts& server)
{
    if (server.host == ownHostName())
        return relayToSocket(server.socket);
    const std::string command = shellLine({installedProgram(), "serve", "--socket", server.socket});
    const int status
        = ChildProcess(sshWords(server.host, command), {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}).wait();
    // Its job may well be running, so a second server on this node would be the wrong answer.
    constexpr int sshFailed = 255;
    if (status == sshFailed) {
        throw Error(fmt::format(
            "ssh cannot reach the server on {}. If its job has just ended, try again in two minutes.", server.host));
    }
    return status;
}

/// The user may believe that a job does the work, while this node is about to.
void noteOtherServer(const Announcement& announcement)
{
    const std::optional<OtherServer> other = announcement.findOther();
    if (!other)
        return;
    fmt::print("{}The server on {:.100} has this trace open with {:.150}, so another is started. To join it, give the "
               "same options.\n",
               noteStart, other->host, other->options.empty() ? "neither --align nor --open-*" : other->options);
    std::fflush(stdout);
}

} // namespace

int relayToSocket(const std::filesystem::path& path)
{
    std::optional<Descriptor> connected = connectTo(path);
    if (!connected)
        return nobodyListens;
    std::signal(SIGPIPE, SIG_IGN);
    const auto socket = std::make_shared<Descriptor>(std::move(*connected));
    // Nothing ends a wait for standard input but the end of the process.
    std::thread([socket] {
        copyUntilEnd(STDIN_FILENO, socket->number());
        ::shutdown(socket->number(), SHUT_RDWR);
    }).detach();
    copyUntilEnd(socket->number(), STDOUT_FILENO);
    return 0;
}

int relayToServerOf(const TraceRequest& request)
{
    const Announcement announcement(request);
    std::optional<Whereabouts> tried;
    std::optional<ChildProcess> server;
    const File log("/tmp", O_RDWR | O_TMPFILE);
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
        if (const auto found = announcement.read(); found && found != std::exchange(tried, found)) {
            if (const int status = relayTo(*found); status != nobodyListens)
                return status;
        }
        if (!server) {
            noteOtherServer(announcement);
            const std::string command
                = fmt::format("{} {} serve {}", environmentValue("WARPLINE_SERVER_LAUNCHER", "exec"),
                              shellLine({installedProgram()}), shellLine(serveWords(request)));
            server.emplace(std::vector<std::string>{"/bin/sh", "-c", command},
                           ChildProcess::Streams{-1, log.descriptor(), log.descriptor()}, true);
        } else if (server->hasEnded()) {
            throw Error("The server did not start: " + lastWordsIn(log));
        }
    }
}

} // namespace warpline::remote
