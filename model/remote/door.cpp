#include "model/remote/door.h"

#include "model/remote/session.h"
#include "model/trace/bytes.h"

#include <fmt/core.h>

namespace warpline::remote {
namespace {

using DoorClock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds doorTick{100};
constexpr std::chrono::seconds betweenAnnouncements{20};
constexpr std::chrono::seconds timeToLearnOfFailure{3};
constexpr std::size_t mostClients = 64;

} // namespace

void serveClient(FrameSocket& socket, ServedTrace& trace, const std::function<void()>& working)
{
    const auto refuse = [&](const Error& error) { socket.send(toBytes(Reply{0, ReplyKind::Failed, error.what()})); };
    socket.sendText(Greeting{}.line());
    try {
        const std::optional<Greeting> client = Greeting::parse(socket.readLine().value_or(""));
        if (!client)
            throw MalformedBytes("a client must first send its greeting");
        requireSameProtocol(*client, {});
    } catch (const Error& error) {
        return refuse(error);
    }

    Session session(trace, Session::Asker::Client, [&](const std::string& message) { socket.send(message); });
    for (DoorClock::time_point ticked = DoorClock::now();;) {
        if (DoorClock::now() >= ticked + doorTick) {
            ticked = DoorClock::now();
            if (session.tick())
                working();
        }
        if (!socket.descriptor().awaitInput(doorTick))
            continue;
        try {
            const std::optional<std::string> message = socket.read(largestRequest);
            if (!message)
                break;
            working();
            session.receive(*message);
        } catch (const MalformedBytes& error) {
            refuse(error);
        }
    }
    // A query may be waiting to send.
    socket.shutDown();
}

// Not under $TMPDIR, which may be too long for a socket's name, or be a job's own.
Door::PrivateFolder::PrivateFolder()
    : path("/tmp/warpline-XXXXXX")
{
    if (!::mkdtemp(path.data()))
        throw Error(fmt::format("Cannot make a folder in /tmp: {}.", std::generic_category().message(errno)));
}

Door::PrivateFolder::~PrivateFolder()
{
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
}

Door::Door(ServedTrace& trace, Announcement announcement, const std::string& host)
    : m_trace(trace)
    , m_announcement(std::move(announcement))
    , m_whereabouts{host, m_folder.path + "/socket"}
    , m_listener(listenAt(m_whereabouts.socket))
{
    using std::filesystem::perms;
    permissions(m_whereabouts.socket, perms::owner_read | perms::owner_write);
    m_announcement.post(m_whereabouts);
}

Door::~Door()
{
    m_announcement.withdraw(m_whereabouts);
}

void Door::admit(std::chrono::milliseconds patience)
{
    m_clients.remove_if([](const Client& client) { return client.left.load(); });
    std::optional<Descriptor> socket = m_listener.awaitInput(patience) ? acceptOwnUser(m_listener) : std::nullopt;
    if (!socket || m_clients.size() >= mostClients)
        return;
    m_lastWork = DoorClock::now();
    Client& client = m_clients.emplace_back(std::move(*socket));
    client.thread = std::jthread([this, &client] {
        try {
            serveClient(client.socket, m_trace, [this] { m_lastWork = DoorClock::now(); });
        } catch (const std::exception&) {
            // Out of threads or memory. This client loses its link, and the others go on.
        }
        client.socket.shutDown();
        client.left = true;
    });
}

void Door::attend(const std::function<bool(DoorClock::duration)>& shouldClose)
{
    DoorClock::time_point announced = DoorClock::now();
    while (!m_trace.failure() && !shouldClose(DoorClock::now() - m_lastWork.load())) {
        admit(doorTick);
        if (DoorClock::now() < announced + betweenAnnouncements)
            continue;
        announced = DoorClock::now();
        try {
            if (m_announcement.read().value_or(m_whereabouts) == m_whereabouts)
                m_announcement.post(m_whereabouts);
        } catch (const Error&) {
            // A full home folder is no reason to drop the clients that are here.
        }
    }
    m_announcement.withdraw(m_whereabouts);
    for (const auto end = DoorClock::now() + timeToLearnOfFailure; m_trace.failure() && DoorClock::now() < end;) {
        admit(doorTick);
        if (m_clients.empty())
            break;
    }
    for (Client& client : m_clients)
        client.socket.shutDown();
    m_clients.clear();
}

} // namespace warpline::remote
