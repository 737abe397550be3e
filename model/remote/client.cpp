#include "model/remote/client.h"

#include "model/export/table_writer.h"
#include "model/remote/address.h"
#include "model/remote/linked_peers.h"
#include "model/trace/bytes.h"
#include "model/trace/child_process.h"
#include "model/trace/environment.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <iostream>
#include <thread>

namespace warpline::remote {
namespace {

/// What carries the bytes, and can say why it ended.
struct SshCarrier {
    SshCarrier(const std::string& name, const std::string& command, const Descriptor& socket)
        : host(name)
        , process(sshWords(name, command), {socket.number(), socket.number(), log.descriptor()})
    {
    }

    std::string lastWords()
    {
        for (int tries = 0; tries < 100 && !process.hasEnded(); ++tries)
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        constexpr int commandNotFound = 127;
        std::string words = lastWordsIn(log);
        if (constexpr std::string_view own = "warpline: "; words.starts_with(own))
            words.erase(0, own.size());
        if (process.hasEnded() && process.wait() == commandNotFound)
            return words + ". Set WARPLINE_REMOTE_COMMAND to the command that runs warpline there.";
        return words;
    }

    std::string host;
    File log{"/tmp", O_RDWR | O_TMPFILE};
    ChildProcess process;
};

class ServerConnection : public Peers {
public:
    ServerConnection(Descriptor socket, std::unique_ptr<SshCarrier> carrier)
        : m_socket(std::move(socket))
        , m_carrier(std::move(carrier))
    {
    }

    ~ServerConnection() override { m_socket.shutDown(); }
    ServerConnection(const ServerConnection&) = delete;
    ServerConnection& operator=(const ServerConnection&) = delete;

    Description open(const OpenOptions& options)
    {
        greet(options.stop);
        m_reader = std::jthread([this] { m_link->lose(readReplies()); });
        Link::Call call(*m_link, {.query = std::string(describeQuery)});
        for (;;) {
            const Reply reply = call.next(options.stop);
            if (reply.kind == ReplyKind::Done) {
                auto description = fromBytes<Description>(reply.content);
                m_ranks = description.ranks;
                m_counters = std::move(description.counters);
                return description;
            }
            if (options.progress)
                options.progress(fromBytes<double>(reply.content));
        }
    }

    void ask(QueryAddress query, const Trace& trace, const void* arguments, void* results) const override
    {
        if (query == reinterpret_cast<QueryAddress>(queryNamedCounters))
            static_cast<std::vector<std::vector<NamedCounter>>*>(results)->push_back(m_counters);
        else
            LinkedPeers({m_link}).ask(query, trace, arguments, results);
    }

    LinkState state() const override { return {host(), m_ranks, m_socket.bytesMoved(), m_link->loss()}; }

private:
    std::string host() const { return m_carrier ? m_carrier->host : "the server"; }

    void greet(const std::stop_token& stop)
    {
        const std::stop_callback cancel(stop, [this] { m_socket.shutDown(); });
        std::optional<Greeting> server;
        while (!server) {
            const std::optional<std::string> line = m_socket.readLine();
            throwIfStopped(stop);
            if (!line) {
                const std::string words = m_carrier ? m_carrier->lastWords() : "";
                throw Error(fmt::format("Cannot open the trace on {}: {}", host(),
                                        words.empty() ? "the link closed before a server answered." : words));
            }
            if (line->starts_with(noteStart))
                std::cerr << printable(*line) << '\n';
            server = Greeting::parse(*line);
        }
        requireSameProtocol({}, *server);
        m_socket.sendText(Greeting{}.line());
    }

    /// Returns why they ended.
    std::string readReplies()
    try {
        while (const std::optional<std::string> message = m_socket.read(largestReply))
            m_link->receive(*message);
        const std::string words = m_carrier && !m_socket.isShutDown() ? m_carrier->lastWords() : "";
        return fmt::format("The link to {} was lost{}{}", host(), words.empty() ? ", or its server has ended." : ": ",
                           words);
    } catch (const std::exception& error) {
        return fmt::format("The link to {} was closed. {}", host(), error.what());
    }

    FrameSocket m_socket;
    std::unique_ptr<SshCarrier> m_carrier;
    std::shared_ptr<Link> m_link
        = std::make_shared<Link>([this](const std::string& message) { m_socket.send(message); });
    std::uint64_t m_ranks = 0;
    std::vector<NamedCounter> m_counters;
    std::jthread m_reader;
};

OpenedTrace openThrough(Descriptor socket, std::unique_ptr<SshCarrier> carrier, const OpenOptions& options)
{
    const auto connection = std::make_shared<ServerConnection>(std::move(socket), std::move(carrier));
    Description description = connection->open(options);
    return {Trace(std::move(description.definitions), connection), std::move(description.offsets)};
}

} // namespace

OpenedTrace openRemoteTrace(const TraceRequest& request, const OpenOptions& options)
{
    const std::optional<Address> address = addressOf(request.paths.at(0));
    if (!address || request.paths.size() > 1)
        throw Error("Name a remote trace as one HOST:PATH. For the files of several ranks, name their folder.");
    // A cluster often has it at the same place, but not on the PATH of a command that ssh runs.
    const std::string program = environmentValue(
        "WARPLINE_REMOTE_COMMAND",
        fmt::format(R"(env PATH="$PATH":{} warpline)", quotedForShell(installedProgram().parent_path().native())));
    const std::string command
        = program + " serve --connect " + shellLine(serveWords({{address->path}, request.align, request.part}));

    auto sockets = socketPair();
    auto carrier = std::make_unique<SshCarrier>(address->host, command, Descriptor(std::move(sockets.second)));
    return openThrough(std::move(sockets.first), std::move(carrier), options);
}

OpenedTrace openServedTrace(Descriptor socket, const OpenOptions& options)
{
    return openThrough(std::move(socket), nullptr, options);
}

} // namespace warpline::remote
